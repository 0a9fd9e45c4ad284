"""What `deploy/` contains, run as far as it can be without a container engine."""

import os
import re
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import boto3
import pytest
import requests
import yaml

from explorer.options import OPTIONS
from tests.support.in_process import export, ingest
from tests.support.installation import Installation
from tests.support.services import Postgres, postgres_program, program
from tests.support.waiting import free_port, wait_until

DEPLOY = Path(__file__).parents[2] / "deploy"
TABLES = ["pages", "links", "language-pairs", "libraries"]


# Threads stand in for 200 processes. Each runs a real attempt, which ends when all have renewed their leases.
BUSY_READERS = """
import threading, time
from django.db import connection
from ingest.jobs.attempt import perform

dataset, enough = Dataset.objects.create(name="wide"), threading.Event()
shards = Shard.objects.bulk_create(Shard(dataset=dataset, location=str(number)) for number in range(200))

def work(attempt):
    attempt.report(pages=1)
    enough.wait()

for shard in shards:
    threading.Thread(target=perform, args=(Shard, shard.pk, work), daemon=True).start()
while dataset.shards.filter(pages=1).count() < len(shards):
    time.sleep(0.2)
with connection.cursor() as cursor:
    cursor.execute("SELECT count(*), current_setting('max_connections') FROM pg_stat_activity WHERE client_port > 0")
    print(*cursor.fetchone())
"""


def composed(folder, **settings):
    """The services, as Compose reads them beside this `.env`."""
    required = {"ATLAS_PUBLIC_URL": "https://atlas.example.org", "POSTGRES_PASSWORD": "pw"}
    (folder / ".env").write_text("".join(f"{name}={value}\n" for name, value in (required | settings).items()))
    (folder / "compose.yaml").write_text((DEPLOY / "compose.yaml").read_text())
    command = [program("docker-compose"), "--file", "compose.yaml", "config"]
    result = subprocess.run(command, env={"PATH": os.environ["PATH"]}, cwd=folder, capture_output=True, check=True)
    return yaml.safe_load(result.stdout)["services"]


@pytest.fixture(scope="module")
def services(tmp_path_factory):
    return composed(tmp_path_factory.mktemp("deploy"))


def test_every_setting_that_the_manual_puts_in_the_env_file_is_passed_on(tmp_path):
    manual = (DEPLOY.parent / "docs" / "operations.md").read_text(encoding="utf-8")
    fixed = re.findall(r"ATLAS_\w+", re.search(r"go in `\.env`, except (.*?), which are fixed", manual, re.DOTALL)[1])
    settings = {name: f"my-{name}" for name in {*OPTIONS, *re.findall(r"AWS_[A-Z_]+", manual)} - {*fixed}}
    assert (len(fixed), "AWS_SESSION_TOKEN" in settings) == (3, True)
    services = composed(tmp_path, **settings, POSTGRES_MAX_CONNECTIONS=999)
    for service in ("web", "worker", "sweep"):
        assert {name: services[service]["environment"].get(name) for name in settings} == settings
    assert "max_connections=999" in services["postgres"]["command"]


def test_its_postgres_holds_200_busy_readers_each_in_a_container_of_its_own(services, tmp_path):
    with tempfile.TemporaryDirectory() as folder:
        postgres = Postgres(folder, services["postgres"]["command"][1:])
        try:
            with Installation(tmp_path / "home", ATLAS_DATABASE_URL=postgres.new_database()) as atlas:
                used, allowed = map(int, atlas.ok("shell", "--verbosity", "0", "--command", BUSY_READERS).split())
        finally:
            postgres.stop()
    assert used == 2 * 200 + 1
    assert allowed - used > 200 + 30 + 2 * 20  # a supervisor for each reader, the site, and builds and studies


def test_the_image_does_not_run_as_root_and_every_service_has_a_health_check(services):
    assert "\nUSER atlas\n" in (DEPLOY / "Dockerfile").read_text().rpartition("\nFROM ")[2]
    assert {name for name, service in services.items() if service["healthcheck"]["test"]} == {
        "web",
        "worker",
        "sweep",
        "redis",
        "postgres",
        "spark",
    }


def test_the_compose_files_commands_and_settings_serve_a_public_site(
    services, fleet, crawl_files, new_postgres_database
):
    port, stated = str(free_port()), services["web"]["environment"]
    assert (stated["ATLAS_BROKER_URL"], stated["ATLAS_DATABASE_URL"]) == (
        "redis://redis:6379/0",
        "postgres://atlas:pw@postgres:5432/atlas",
    )
    # Only addresses change: the fleet's own Redis and PostgreSQL stand in for the containers, on loopback.
    fleet.environment = {name: value for name, value in stated.items() if value} | fleet.environment

    def here(words):
        return [word.replace("8000", port).replace("0.0.0.0", "127.0.0.1") for word in words]

    def is_healthy(service):
        _, executable, *arguments = here(services[service]["healthcheck"]["test"])
        command = [Path(sys.executable).with_name(executable), *arguments]
        return subprocess.run(command, env=fleet.environment, capture_output=True).returncode == 0

    assert b"no issues" in fleet.ok("check", "--deploy", "--fail-level", "WARNING")
    assert not any(map(is_healthy, ("web", "worker", "sweep")))
    running = {name: fleet.spawn(*here(services[name]["command"])) for name in ("web", "worker", "sweep")}
    for name in running:
        wait_until(lambda name=name: is_healthy(name))
    fleet.ok("ingest", "open", *crawl_files, "--public")

    url, proxy = f"http://127.0.0.1:{port}/d/open/chord/", {"Host": "atlas.example.org", "X-Forwarded-Proto": "https"}
    page = requests.get(url, headers=proxy)
    assert (page.status_code, "Strict-Transport-Security" in page.headers) == (200, True)
    assert "https://atlas.example.org/d/open/chord/embed?v=1" in page.text
    assert requests.get(url, allow_redirects=False).status_code == 301
    assert "sesame" not in running["web"].output
    assert fleet.ok("sign_in").startswith(b"https://atlas.example.org/sign-in/")
    assert "dataset open, shard part-00.warc.gz: finished" in running["worker"].output

    for service in running.values():
        service.process.send_signal(signal.SIGTERM)
    assert all(service.succeeds() for service in running.values())

    before, restored = fleet.exports("open", TABLES), new_postgres_database()
    dump = subprocess.run(
        [postgres_program("pg_dump"), fleet.environment["ATLAS_DATABASE_URL"]], capture_output=True, check=True
    )
    subprocess.run([postgres_program("psql"), "--quiet", restored], input=dump.stdout, capture_output=True, check=True)
    fleet.environment["ATLAS_DATABASE_URL"] = restored
    assert fleet.exports("open", TABLES) == before


def test_machines_with_no_common_disk_read_from_s3_and_share_results_through_it(
    fleet, s3_environment, crawl_files, tmp_path, name
):
    s3 = boto3.client(
        "s3",
        "us-east-1",
        endpoint_url=s3_environment["AWS_ENDPOINT_URL"],
        aws_access_key_id="test",
        aws_secret_access_key="test",
    )
    for bucket in ("crawl", "results"):
        s3.create_bucket(Bucket=bucket)
    for file in crawl_files:
        s3.upload_file(str(file), "crawl", file.name)
    fleet.environment |= s3_environment | {"ATLAS_STORAGE_URL": "s3://results/atlas"}
    shared = {
        key: value
        for key, value in fleet.environment.items()
        if key.startswith(("ATLAS", "AWS")) and key != "ATLAS_HOME"
    }

    with Installation(tmp_path / "one", **shared) as one, Installation(tmp_path / "two", **shared) as two:
        one.add_workers()
        two.add_workers()
        fleet.ok("ingest", "remote", *(f"s3://crawl/{file.name}" for file in crawl_files))
        fleet.ok("study", "remote", "--sizes", "1,4")
        refusal = fleet.run("ingest", "other", "s3://crawl/none.warc").stderr
        assert b"none.warc does not exist. It is at s3://crawl/none.warc." in refusal

    ingest(name, crawl_files)
    assert fleet.exports("remote", TABLES) == b"".join(export(name, table) for table in TABLES)
    assert not list(tmp_path.rglob("*.parquet"))
    assert s3.list_objects_v2(Bucket="results")["KeyCount"] > 1
    ((model,),) = fleet.sql("SELECT model_digest FROM ingest_dataset WHERE name = 'remote'")
    fleet.ok("shell", "--command", "Dataset.objects.get(name='remote').delete()")
    # The language model belongs to no one dataset.
    assert [file["Key"] for file in s3.list_objects_v2(Bucket="results")["Contents"]] == [f"atlas/models/{model}"]
