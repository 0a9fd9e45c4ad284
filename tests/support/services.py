"""Real servers on loopback, started for the tests that need them."""

import itertools
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import psycopg
import pytest

from tests.support.stand_in import StandIn
from tests.support.waiting import free_port, is_listening, wait_until

QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


def program(name, *folders):
    if not (path := shutil.which(name, path=os.pathsep.join([*map(str, folders), os.environ["PATH"]]))):
        pytest.skip(f"{name} is not installed")
    return path


@pytest.fixture
def stand_in(configure):
    server = StandIn()
    configure(ATLAS_CC_URL=server.url, ATLAS_CRAWL_LIST_URL=f"{server.url}/collinfo.json")
    yield server
    server.close()
    # The next stand-in may get the same port.
    from ingest.models import Listing, Server

    Listing.objects.all().delete()
    Server.objects.all().delete()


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


@pytest.fixture(scope="session")
def new_postgres_database():
    """Makes an empty database and returns its URL."""
    initdb, pg_ctl, port = postgres_program("initdb"), postgres_program("pg_ctl"), free_port()
    user = "postgres" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(*command):
            subprocess.run(command, user=user, cwd=folder, check=True, **QUIET)

        run(initdb, "--no-sync", "-U", "atlas", "-A", "trust", "-E", "UTF8", "data")
        run(pg_ctl, "-D", "data", "-w", "-o", f"-p {port} -h 127.0.0.1 -k {folder} -c fsync=off", "start")
        numbers = itertools.count()

        def create():
            name = f"atlas{next(numbers)}"
            with psycopg.connect(f"postgres://atlas@127.0.0.1:{port}/postgres", autocommit=True) as connection:
                connection.execute(f"CREATE DATABASE {name}")
            return f"postgres://atlas@127.0.0.1:{port}/{name}"

        yield create
        run(pg_ctl, "-D", "data", "-m", "immediate", "stop")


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
