"""A server that has answered is waited for, however long it is busy or away."""

import math
import re
from contextlib import nullcontext
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.utils import timezone

from explorer.fleet.status import servers_out_of_reach, why_waiting
from explorer.models import Worker
from ingest import storage
from ingest.commoncrawl.catalogue import Catalogue
from ingest.datasets.progress import measure_progress
from ingest.errors import InputError, MustWaitError
from ingest.jobs.model import MAX_ATTEMPTS
from ingest.models import Server, Shard
from ingest.network.patience import JobPatience
from ingest.sources.source import Source
from ingest.tasks import read_shard
from tests.support.in_process import add_files, add_sources
from tests.support.random_crawls import random_crawl, shard_files
from tests.support.stand_in import CRAWL, StandIn, cut, hold, refuse
from tests.support.waiting import free_port

FILES = shard_files(random_crawl(seed=3, shards=2, pages=5), "wat")


@pytest.fixture
def paths(stand_in, configure):
    configure(ATLAS_COOL_DOWN_SECONDS=0.0001)
    Worker.objects.create(name="test", role="reader", seen_at=timezone.now())
    yield stand_in.publish(FILES, "wat")
    Worker.objects.filter(name="test").delete()


def queue(name, paths):
    return add_sources(name, [Source.in_common_crawl(path) for path in paths])


def try_now(shard, times=1):
    """As if its wait were over each time."""
    for _ in range(times):
        Shard.objects.filter(pk=shard.pk).update(not_before=timezone.now())
        Server.objects.exclude(cool_until=None).update(cool_until=timezone.now())
        read_shard(shard.pk)
    shard.refresh_from_db()
    return shard


@pytest.fixture
def slow_cool_down(paths, configure):
    """So that each try is one request."""
    configure(ATLAS_COOL_DOWN_SECONDS=100)


@pytest.mark.slow
@pytest.mark.usefixtures("slow_cool_down")
@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        *((refuse(status), f"it is busy ({status})") for status in (403, 429, 503, 522)),
        (refuse(500), "it reports an error (500)"),
    ],
)
def test_a_long_spell_uses_up_no_attempts_and_says_why_and_since_when(stand_in, paths, name, fault, cause):
    stand_in.outage = fault
    shard = try_now(queue(name, paths[:1]).shards.get())
    Server.objects.update(trouble_since=(since := timezone.now() - timedelta(hours=3)))
    try_now(shard, times=30)
    assert (shard.state, shard.attempts, shard.reason) == ("queued", 0, f"waiting for its server: {cause}")
    assert why_waiting(shard.dataset).startswith(f"Waiting for Common Crawl since {since:%Y-%m-%d %H:%M} UTC: {cause}.")
    stand_in.outage = None
    assert (try_now(shard).state, shard.attempts, Server.in_trouble()) == ("done", 1, [])


@pytest.mark.usefixtures("slow_cool_down")
def test_a_server_that_went_away_is_waited_for_and_is_not_called_busy(stand_in, paths, name, crawl_files):
    first, second = queue(name, paths).shards.all()
    assert try_now(first).state == "done"
    assert measure_progress(first.dataset).time_left is not None
    stand_in.close()
    began = timezone.now()
    assert (try_now(second, times=4 * MAX_ATTEMPTS).state, second.attempts) == ("queued", 0)
    assert re.fullmatch(r"Waiting for Common Crawl since .* UTC: it cannot be reached\. .*", why_waiting(first.dataset))
    assert measure_progress(first.dataset).time_left is None
    assert why_waiting(add_files(f"{name}2", crawl_files)) == why_waiting() == ""

    assert not servers_out_of_reach(first.dataset, began)
    Server.objects.update(answered_at=began - timedelta(hours=1))
    assert servers_out_of_reach(first.dataset, began)

    again = StandIn(stand_in.server_port)
    again.files = stand_in.files
    assert try_now(second).state == "done"
    again.close()


def test_a_mistyped_address_fails_all_its_files_after_two_tries(name):
    address = f"http://127.0.0.1:{free_port()}"
    dataset = add_sources(name, [Source(f"{address}/{number}.wat") for number in range(50)])
    try_now(dataset.shards.first(), times=2)
    assert {(shard.state, "cannot be reached" in shard.reason) for shard in dataset.shards.all()} == {("failed", True)}


@pytest.mark.parametrize("fault", [refuse(500), refuse(503), cut(0)], ids=["500", "503", "cut"])
def test_a_file_that_alone_keeps_failing_is_given_up(stand_in, paths, name, fault):
    good, bad = queue(name, paths).shards.order_by("position")
    stand_in.faults[paths[1]] = [fault] * 100
    assert try_now(good).state == "done"
    assert try_now(bad, times=30).state == "failed"
    assert re.search(r"its server fails this file \(.*\) and answers for others", bad.reason)


@pytest.mark.usefixtures("slow_cool_down")
def test_a_download_that_gives_its_reader_back_in_mid_file_is_not_damaged(
    stand_in, paths, name, crawl_files, configure
):
    configure(ATLAS_LEASE_SECONDS=0.5)
    add_files(f"{name}2", crawl_files)
    stand_in.faults[paths[0]] = [hold]
    shard = try_now(queue(name, paths[:1]).shards.get())
    assert (shard.state, shard.attempts, shard.reason) == (
        "queued",
        0,
        "waiting for its server: it has stopped sending",
    )
    assert (try_now(shard).state, shard.pages) == ("done", 5)


@pytest.mark.parametrize(("megabytes", "gives_way"), [(1, True), (100, False)])
def test_only_a_download_with_much_to_lose_waits_out_a_blip_while_local_files_wait(
    name, crawl_files, megabytes, gives_way
):
    add_files(name, crawl_files)
    server = Server(name="busy.example", trouble="busy", cool_until=timezone.now() + timedelta(seconds=1))
    patience = JobPatience((pauses := []).append)
    patience.note_data(megabytes * 2**20)
    with pytest.raises(MustWaitError) if gives_way else nullcontext():
        patience.wait(1, server)
    assert pauses == ([] if gives_way else [1])


@pytest.mark.parametrize(("flowing", "gives_way"), [(1, True), (60, False)])
def test_stalls_add_up_unless_data_flows_for_as_long_between_them(name, crawl_files, monkeypatch, flowing, gives_way):
    add_files(name, crawl_files)
    server = Server(name="busy.example", trouble="busy", cool_until=timezone.now())
    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now)
    monkeypatch.setattr("ingest.network.patience.time", clock)
    patience = JobPatience(lambda _: None)
    patience.note_data(100 * 2**20)

    def stall():
        clock.now += patience.stall_seconds
        patience.wait(1, server)
        patience.note_data(1)

    stall()
    clock.now += flowing
    patience.note_data(1)
    with pytest.raises(MustWaitError) if gives_way else nullcontext():
        stall()


def test_a_command_waits_for_a_list_and_says_why(stand_in, paths, capsys):
    stand_in.faults[f"crawl-data/{CRAWL}/wat.paths.gz"] = [refuse(503)] * 25 + [refuse(503, retry_after=1)]
    assert Catalogue(math.inf).paths(CRAWL, "wat") == paths
    assert re.fullmatch(r"(Waiting for Common Crawl since .*: it is busy \(503\).*\n)+", capsys.readouterr().err)


def test_a_page_does_not_wait_for_a_list(stand_in, paths):
    stand_in.outage = refuse(503, retry_after=600)
    with pytest.raises(InputError, match=r"it is busy \(503\)\. Try again later"):
        Catalogue(5).paths(CRAWL, "wat")


def test_a_command_that_starts_offline_does_not_wait_for_a_list(stand_in, paths):
    Catalogue(math.inf).crawls()
    Server.objects.update(answered_at=timezone.now() - timedelta(hours=1))
    stand_in.close()
    with pytest.raises(InputError, match="cannot be reached"):
        Catalogue(math.inf).paths(CRAWL, "wat")


def test_a_busy_server_of_the_language_model_uses_up_no_attempts(stand_in, name, crawl_files, configure):
    shard = add_files(name, crawl_files[:1]).shards.get()
    storage.remove("models")  # as for a dataset of format 1
    configure(ATLAS_LANGUAGE_MODEL=f"{stand_in.url}/model.ftz")
    stand_in.outage = refuse(503, retry_after=600)
    assert (try_now(shard).state, shard.attempts, "language model" in shard.reason) == ("queued", 0, True)
