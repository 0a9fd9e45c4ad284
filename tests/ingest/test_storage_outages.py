"""Storage on S3 that is busy or away is no fault of a job."""

import pytest

from explorer.fleet.status import why_waiting
from ingest import storage
from ingest.jobs.attempt import perform
from ingest.jobs.model import MAX_ATTEMPTS
from ingest.models import Shard
from ingest.sources.source import Source
from ingest.tasks import read_shard
from tests.support.archives import gzipped, response
from tests.support.in_process import add_sources
from tests.support.installation import Installation
from tests.support.stand_in import StandIn, refuse
from tests.support.waiting import free_port


@pytest.fixture
def shard(name, stand_in):
    stand_in.files["a.warc.gz"] = gzipped([response("", "http://a.com/")])
    return add_sources(name, [Source(f"{stand_in.url}/a.warc.gz")], "cld2").shards.get()


@pytest.fixture
def store(shard, s3_stand_in, configure, monkeypatch):
    from s3fs import S3FileSystem

    server = StandIn()
    monkeypatch.setenv("AWS_ENDPOINT_URL", server.url)
    monkeypatch.setenv("AWS_MAX_ATTEMPTS", "1")
    monkeypatch.setattr(S3FileSystem, "retries", 1)
    monkeypatch.setattr(S3FileSystem, "cachable", False)
    configure(ATLAS_STORAGE_URL=f"s3://store/{server.server_port}", ATLAS_COOL_DOWN_SECONDS=0)
    yield server
    server.close()


@pytest.mark.parametrize("fault", [refuse(503), refuse(500, code="InternalError"), None], ids=["503", "500", "away"])
def test_a_job_waits_and_downloads_nothing_meanwhile(shard, store, stand_in, fault):
    store.outage = fault or store.close()
    for _ in range(MAX_ATTEMPTS + 1):
        read_shard(shard.pk)
    shard.refresh_from_db()
    assert (shard.state, shard.attempts, stand_in.requests) == ("queued", 0, [])
    assert why_waiting(shard.dataset) == "Waiting for the storage. The work will go on by itself."


def test_a_job_that_the_outage_interrupts_keeps_its_attempts(shard, store):
    def work(attempt):
        (file := attempt.scratch / "result").touch()
        store.close()
        attempt.store(file, "results")

    perform(Shard, shard.pk, work)
    shard.refresh_from_db()
    assert (shard.state, shard.attempts, shard.reason) == ("queued", 0, "waiting for the storage")


def test_a_refusal_of_the_credentials_is_not_waited_for(shard, store):
    store.outage = refuse(403, code="InvalidAccessKeyId")
    for _ in range(MAX_ATTEMPTS):
        perform(Shard, shard.pk, lambda attempt: storage.names_in("results"))
    shard.refresh_from_db()
    assert shard.state == "failed"


@pytest.mark.slow
def test_pages_say_that_the_storage_is_away_and_the_admin_still_opens(shard, store, staff):
    shard.dataset.builds.create(revision=0, state="done", number=1, folder=f"unread/{shard.dataset}")
    store.outage = refuse(503)
    try:
        assert staff.get(f"/admin/ingest/dataset/{shard.dataset.pk}/change/").status_code == 200
        for url in ("/", f"/datasets/?q={shard.dataset}", f"/d/{shard.dataset}/", f"/d/{shard.dataset}/pages.csv"):
            answer = staff.get(url)
            assert (answer.status_code, "storage is busy or cannot be reached" in answer.text) == (503, True)
    finally:
        shard.dataset.builds.all().delete()


@pytest.mark.slow
def test_a_command_that_needs_the_storage_itself_ends_with_a_sentence(tmp_path):
    (pairs := tmp_path / "pairs.csv").write_text("de,en,3\n")
    with Installation(tmp_path / "home") as installation:
        installation.environment |= {
            "ATLAS_STORAGE_URL": "s3://store/atlas",
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{free_port()}",
            "AWS_ACCESS_KEY_ID": "test",
            "AWS_SECRET_ACCESS_KEY": "test",
            "AWS_MAX_ATTEMPTS": "1",
        }
        result = installation.run("import_pairs", "pairs", pairs)
    assert result.returncode == 1
    assert result.stderr == b"The storage at ATLAS_STORAGE_URL is busy or cannot be reached. Try again later.\n"
