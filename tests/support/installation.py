"""Crawl Atlas as a user runs it: the real program, in processes of its own."""

import os
import re
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing, suppress
from pathlib import Path
from uuid import uuid4

import psutil
import psycopg

from tests.support.waiting import free_port, wait_until

PROGRAM = str(Path(sys.executable).with_name("crawl-atlas"))
_HUNG_SECONDS = 600  # some commands make every kind of dataset, beside two other processes of tests


class Running:
    def __init__(self, command, environment, cwd):
        self._output = tempfile.TemporaryFile("a+")  # noqa: SIM115 - closed with the installation
        self.process = subprocess.Popen(command, env=environment, cwd=cwd, stdout=self._output, stderr=self._output)

    @property
    def output(self):
        return os.pread(self._output.fileno(), 2**24, 0).decode()

    def succeeds(self):
        assert self.process.wait(_HUNG_SECONDS) == 0, self.output
        return True


class Installation:
    def __init__(self, home, program=PROGRAM, **variables):
        self.home, self.program = home, program
        self._mark = uuid4().hex
        self._running = []
        self.environment = os.environ | {"ATLAS_HOME": str(home), "ATLAS_READERS": "1", "INSTALLATION": self._mark}
        self.environment |= {name: str(value) for name, value in variables.items()}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill_everything()
        for running in self._running:
            running._output.close()

    def run(self, *arguments):
        command = [self.program, *map(str, arguments)]
        return subprocess.run(
            command, env=self.environment, cwd=self.home.parent, capture_output=True, timeout=_HUNG_SECONDS
        )

    def ok(self, *arguments):
        result = self.run(*arguments)
        assert result.returncode == 0, result.stderr.decode()
        return result.stdout

    def spawn(self, *arguments):
        self._running.append(Running([self.program, *map(str, arguments)], self.environment, self.home.parent))
        return self._running[-1]

    def add_workers(self):
        """In a fleet, commands start no workers of their own."""
        return self.spawn("worker") if "ATLAS_BROKER_URL" in self.environment else None

    def exports(self, name, tables):
        """Through one process, since a start for each table would make the tests slow."""
        script = f"from django.core.management import call_command as c; [c('export', {name!r}, t) for t in {tables!r}]"
        return self.ok("shell", "--verbosity", "0", "--command", script)

    def start(self):
        port = free_port()
        server = self.spawn("start", "--port", port)
        wait_until(lambda: "Crawl Atlas is at" in server.output or server.process.poll() is not None)
        self.site = f"http://127.0.0.1:{port}"
        self.sign_in_link = re.search(r"http\S+sesame\S+", server.output)[0]
        return server

    def processes(self):
        """Everything that this installation started, however it was reparented."""
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if process.environ().get("INSTALLATION") == self._mark:
                    found.append(process)
        return found

    def kill_everything(self):
        while processes := self.processes():
            for process in processes:
                with suppress(psutil.Error):
                    process.kill()
        for running in self._running:
            running.process.wait()

    def sql(self, query):
        url = self.environment.get("ATLAS_DATABASE_URL")
        with closing(
            psycopg.connect(url) if url else sqlite3.connect(self.home / "atlas.sqlite3", timeout=60)
        ) as database:
            return database.execute(query).fetchall()
