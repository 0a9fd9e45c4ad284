"""Whatever breaks, the exports equal those of an undisturbed run."""

import os
import signal
import time

import pytest
from django.test import override_settings

from ingest.jobs.model import MAX_ATTEMPTS
from ingest.kinds.sample.request import SampleRequest
from tests.support.disks import fill
from tests.support.in_process import ask, export, parse_csv, work_on
from tests.support.random_crawls import random_crawl, shard_files
from tests.support.services import serving_common_crawl
from tests.support.stand_in import CRAWL, cut, hold, refuse
from tests.support.waiting import wait_until

FILES = shard_files(random_crawl(seed=11, shards=6, pages=30))
INGEST = ["ingest", "sample", "--crawl", CRAWL, "--files", len(FILES), "--kind", "warc"]
TABLES = ["shards", "pages", "hosts", "links", "language-pairs", "script-files", "library-pairs"]
SHORT_LEASE = 4

SEND_TWICE = """
import kombu.messaging

publish = kombu.messaging.Producer.publish

def publish_twice(*arguments, **options):
    publish(*arguments, **options)
    open(__file__ + ".used", "w").close()
    return publish(*arguments, **options)

kombu.messaging.Producer.publish = publish_twice
"""


@pytest.fixture
def paths(stand_in):
    return stand_in.publish(FILES)


@pytest.fixture(scope="session")
def undisturbed():
    name = "undisturbed"
    with serving_common_crawl() as (stand_in, settings), override_settings(**settings):
        stand_in.publish(FILES)
        work_on(ask(name, SampleRequest(CRAWL, "all", "warc")))
    return b"".join(export(name, table) for table in TABLES)


def begin(atlas):
    atlas.environment["ATLAS_READERS"] = "2"
    atlas.add_workers()
    return atlas.spawn(*INGEST)


def begin_and_hold(atlas, stand_in, path):
    """Start, and return once a worker is in the middle of this file."""
    stand_in.faults[path] = [hold]
    command = begin(atlas)
    assert stand_in.holding.wait(90), command.output
    return command


def kill_reader_of(atlas, path):
    ((worker,),) = atlas.sql(f"SELECT worker FROM ingest_shard WHERE source = '{path}'")
    os.kill(int(worker.rpartition(":")[2]), signal.SIGKILL)


def test_a_worker_killed_in_mid_shard(atlas, stand_in, paths, undisturbed):
    command = begin_and_hold(atlas, stand_in, paths[0])
    kill_reader_of(atlas, paths[0])
    assert command.succeeds()
    assert atlas.exports("sample", TABLES) == undisturbed
    assert len(stand_in.requests_for(paths[0])) == 2


def test_everything_killed_and_the_same_command_run_again(atlas, stand_in, paths, undisturbed):
    atlas.environment["ATLAS_LEASE_SECONDS"] = str(SHORT_LEASE)
    begin_and_hold(atlas, stand_in, paths[0])
    finished = wait_until(lambda: atlas.sql("SELECT source FROM ingest_shard WHERE state = 'done'"))
    atlas.kill_everything()
    assert begin(atlas).succeeds()
    assert atlas.exports("sample", TABLES) == undisturbed
    assert {len(stand_in.requests_for(path)) for (path,) in finished} == {1}


def test_redis_restarted_empty(fleet, redis_server, stand_in, paths, undisturbed):
    for path in paths:  # both readers get stuck, so that the other messages are in Redis when it dies
        stand_in.faults[path] = [hold]
    command = begin(fleet)
    assert stand_in.holding.wait(90)
    wait_until(lambda: fleet.sql("SELECT 1 FROM ingest_shard WHERE state = 'queued' AND sent_at IS NOT NULL"))
    redis_server.kill()
    stand_in.release.set()
    redis_server.start()
    assert command.succeeds()
    assert fleet.exports("sample", TABLES) == undisturbed


def test_every_message_delivered_twice(atlas, stand_in, paths, undisturbed, tmp_path):
    (hook := tmp_path / "hook").mkdir()
    (hook / "sitecustomize.py").write_text(SEND_TWICE)
    atlas.environment["PYTHONPATH"] = str(hook)
    assert begin(atlas).succeeds()
    assert (hook / "sitecustomize.py.used").exists()
    assert atlas.exports("sample", TABLES) == undisturbed
    assert [len(stand_in.requests_for(path)) for path in paths] == [1] * len(paths)
    assert atlas.sql("SELECT number, attempts FROM studies_build WHERE NOT provisional") == [(1, 1)]


def test_a_cut_connection_a_stalled_one_and_a_burst_of_503s(atlas, stand_in, paths, undisturbed):
    atlas.environment["ATLAS_LEASE_SECONDS"] = str(SHORT_LEASE)
    stand_in.faults |= {
        paths[0]: [cut(), cut()],
        paths[1]: [hold],
        paths[2]: [refuse(503)] * 4,
        paths[3]: [refuse(503, 1)],
    }
    assert begin(atlas).succeeds()
    assert atlas.exports("sample", TABLES) == undisturbed
    assert [len(stand_in.requests_for(path)) for path in paths[:4]] == [3, 2, 5, 2]
    assert all(stand_in.requests_for(path)[-1].range for path in paths[:2])


def attempts(atlas):
    return {count for (count,) in atlas.sql("SELECT attempts FROM ingest_shard")}


def test_a_disk_that_is_full_for_longer_than_a_lease(small_disk, atlas, stand_in, paths, undisturbed):
    atlas.environment["ATLAS_LEASE_SECONDS"] = str(SHORT_LEASE)
    command = begin_and_hold(atlas, stand_in, paths[0])
    ballast = fill(small_disk)
    stand_in.release.set()
    wait_until(lambda: "Waiting for free disk space" in command.output)
    time.sleep(1.5 * SHORT_LEASE)
    assert command.process.poll() is None, command.output
    ballast.unlink()
    assert command.succeeds()
    assert atlas.exports("sample", TABLES) == undisturbed
    assert attempts(atlas) == {1}


def test_postgres_away_for_longer_than_a_lease(fleet, postgres_server, stand_in, paths, undisturbed):
    fleet.environment["ATLAS_LEASE_SECONDS"] = str(SHORT_LEASE)
    stand_in.faults[listing := f"crawl-data/{CRAWL}/warc.paths.gz"] = [refuse(503, retry_after=2)]
    stand_in.faults[paths[0]] = [hold]
    command = begin(fleet)
    wait_until(lambda: stand_in.requests_for(listing))
    postgres_server.stop()
    postgres_server.start()
    assert stand_in.holding.wait(90), command.output
    postgres_server.stop()
    stand_in.release.set()
    time.sleep(1.5 * SHORT_LEASE)
    postgres_server.start()
    assert command.succeeds()
    assert command.output.count("Waiting for the database") == 2
    assert fleet.exports("sample", TABLES) == undisturbed
    assert attempts(fleet) == {1}


def test_a_shard_that_always_kills_its_worker_fails_and_the_rest_finish(atlas, stand_in, paths):
    stand_in.faults[paths[0]] = [lambda _: kill_reader_of(atlas, paths[0])] * 20
    command = begin(atlas)
    assert command.process.wait(180) == 1
    shards = parse_csv(atlas.ok("export", "sample", "shards"))
    assert [shard["state"] for shard in shards] == ["failed"] + ["done"] * 5
    assert shards[0]["reason"] == f"its worker was killed by SIGKILL (gave up after {MAX_ATTEMPTS} attempts)"
    assert f"{paths[0]} ended as failed: its worker was killed" in command.output
    assert len(parse_csv(atlas.ok("export", "sample", "pages"))) == 150
