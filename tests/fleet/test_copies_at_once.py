from tests.support.random_crawls import random_crawl, shard_files
from tests.support.stand_in import hold
from tests.support.waiting import wait_until


def test_twins_and_a_cut_copy_that_finish_at_once_count_once(fleet, stand_in):
    (whole,) = shard_files(random_crawl(seed=11, shards=1, pages=30)).values()
    copies = {"a.warc.gz": whole[: len(whole) // 2], "b.warc.gz": whole, "c.warc.gz": whole}
    stand_in.files |= copies
    stand_in.faults |= {file: [hold] for file in copies}
    fleet.environment |= {"ATLAS_READERS": "3", "ATLAS_MAX_CONNECTIONS": "3"}
    fleet.add_workers()
    command = fleet.spawn("ingest", "copies", *(f"{stand_in.url}/{file}" for file in copies))
    wait_until(lambda: all(map(stand_in.requests_for, copies)))
    stand_in.release.set()
    assert command.succeeds()
    assert "version 1: 30 pages in 1 file" in command.output
    assert fleet.sql("SELECT state FROM ingest_shard ORDER BY source") == [("duplicate",), ("done",), ("duplicate",)]
    wait_until(lambda: len(list(fleet.home.glob("store/datasets/*/pages/*"))) == 1)
