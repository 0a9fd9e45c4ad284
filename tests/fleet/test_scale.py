import redis
import requests

from explorer.fleet.sweep import SPARE_MESSAGES
from tests.support.random_crawls import random_crawl, shard_files
from tests.support.stand_in import CRAWL, hold
from tests.support.waiting import wait_until


def messages_in_broker(atlas):
    if url := atlas.environment.get("ATLAS_BROKER_URL"):
        with redis.from_url(url) as broker:
            return broker.llen("atlas.shards")
    return len(list(atlas.home.glob("broker/atlas.shards-*")))


def test_a_whole_crawl_never_floods_the_broker(atlas, stand_in, reference_data):
    listing = reference_data / "listings" / "CC-MAIN-2026-30.wat.paths.gz"
    stand_in.files["crawl-data/CC-MAIN-2026-30/wat.paths.gz"] = listing.read_bytes()
    atlas.environment["ATLAS_READERS"] = "2"
    atlas.add_workers()
    atlas.spawn("ingest", "whole", "--crawl", "CC-MAIN-2026-30", "--files", "all")
    wait_until(lambda: len(stand_in.requests) > 1)
    assert atlas.sql("SELECT count(*) FROM ingest_shard") == [(100_000,)]

    held = []  # the files are all missing, so shards fail quickly and the window keeps moving
    wait_until(lambda: held.append(messages_in_broker(atlas)) or len(stand_in.requests) > 100)
    window = SPARE_MESSAGES + 2 * 2
    assert 0 < max(held) <= window


def test_reading_does_not_hold_up_builds_and_studies(atlas, stand_in, crawl_files):
    # The lease is so long that the held downloads do not count as stalled.
    atlas.environment |= {"ATLAS_LEASE_SECONDS": "600", "ATLAS_READERS": "2"}
    atlas.spawn("worker")
    atlas.ok("ingest", "small", *crawl_files)
    for path in stand_in.publish(shard_files(random_crawl(1, pages=2))):
        stand_in.faults[path] = [hold]
    atlas.spawn("ingest", "stuck", "--crawl", CRAWL, "--files", 4, "--kind", "warc")
    busy = "SELECT count(*) FROM ingest_shard WHERE state = 'running'"
    wait_until(lambda: atlas.sql(busy) == [(2,)])
    assert b"version 2" in atlas.ok("reindex", "small")
    assert b"is done" in atlas.ok("study", "small", "--sizes", "1,2")
    assert atlas.sql(busy) == [(2,)]


def test_a_fleet_command_starts_no_workers_and_says_that_none_is_alive(fleet, crawl_files):
    command = fleet.spawn("ingest", "waiting", *crawl_files)
    wait_until(lambda: "No worker is running" in command.output)
    assert len(fleet.processes()) == 1
    fleet.start()
    assert requests.get(f"{fleet.site}/healthz").json() == {"status": "ok", "workers": 0}
