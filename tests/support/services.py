"""Real servers on loopback, started for the tests that need them."""

import itertools
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psycopg
import pytest

from ingest.models import CrawlPace, MirroredFile, RefusedFile, Server, StoredList
from tests.support.stand_in import StandIn
from tests.support.waiting import free_port, is_listening, wait_until

QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


def program(name, *folders):
    if not (path := shutil.which(name, path=os.pathsep.join([*map(str, folders), os.environ["PATH"]]))):
        pytest.skip(f"{name} is not installed")
    return path


@contextmanager
def serving_common_crawl():
    """A stand-in, and the settings that lead to it."""
    server = StandIn()
    yield server, {"ATLAS_CC_URL": server.url, "ATLAS_CRAWL_LIST_URL": f"{server.url}/collinfo.json"}
    server.close()
    for model in (CrawlPace, MirroredFile, RefusedFile, Server, StoredList):  # the next stand-in may get the same port
        model.objects.all().delete()


@pytest.fixture
def stand_in(configure):
    with serving_common_crawl() as (server, settings):
        configure(**settings)
        yield server


@pytest.fixture
def s3_stand_in(stand_in, monkeypatch):
    """The stand-in as this process's S3."""
    from ingest.network import s3_client

    assert os.environ["AWS_EC2_METADATA_DISABLED"] == "true"
    monkeypatch.setenv("AWS_ENDPOINT_URL", stand_in.url)
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "for-the-store")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "secret")
    s3_client.client.cache_clear()
    yield stand_in
    s3_client.client.cache_clear()


class Redis:
    def __init__(self):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.start()

    def start(self):
        command = [program("redis-server"), "--port", str(self.port), "--bind", "127.0.0.1", "--save", ""]
        self._process = subprocess.Popen(command, **QUIET)
        wait_until(lambda: is_listening(self.port))

    def kill(self):
        self._process.kill()
        self._process.wait()


@pytest.fixture
def redis_server():
    server = Redis()
    yield server
    server.kill()


def postgres_program(name):
    return program(name, *sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True))


class Postgres:
    def __init__(self, folder, options=()):
        self._options = " ".join(["-c fsync=off", *options])
        self._folder, self._port, self._numbers = folder, free_port(), itertools.count()
        self._user = "postgres" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root
        if self._user:
            shutil.chown(folder, self._user)
        self._run("initdb", "--no-sync", "-U", "atlas", "-A", "trust", "-E", "UTF8")
        self.start()

    def start(self):
        self._run("pg_ctl", "-w", "-o", f"-p {self._port} -h 127.0.0.1 -k {self._folder} {self._options}", "start")

    def stop(self):
        self._run("pg_ctl", "-m", "fast", "stop")

    def new_database(self, template="template1"):
        server, name = f"postgres://atlas@127.0.0.1:{self._port}", f"atlas{next(self._numbers)}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        return f"{server}/{name}"

    def _run(self, name, *arguments):
        command = [postgres_program(name), "-D", "data", *arguments]
        subprocess.run(command, user=self._user, cwd=self._folder, check=True, **QUIET)


@pytest.fixture(scope="session")
def postgres_server():
    with tempfile.TemporaryDirectory() as folder:
        yield (server := Postgres(folder))
        server.stop()


@pytest.fixture(scope="session")
def new_postgres_database(postgres_server):
    """Makes an empty database and returns its URL."""
    return postgres_server.new_database


@pytest.fixture
def s3_environment():
    """The variables that lead AWS clients to a local S3 server, and to nothing else."""
    port = free_port()
    with subprocess.Popen([sys.executable, "-m", "moto.server", "-H", "127.0.0.1", "-p", str(port)], **QUIET) as server:
        wait_until(lambda: is_listening(port))
        yield {
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{port}",
            "AWS_ACCESS_KEY_ID": "test",
            "AWS_SECRET_ACCESS_KEY": "test",
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
        }
        server.kill()
