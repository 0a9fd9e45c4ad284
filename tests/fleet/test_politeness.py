"""Real workers as guests of a server: well, busy, stuck or gone."""

import re
from itertools import pairwise

from tests.support.in_process import write_files
from tests.support.random_crawls import random_crawl, shard_files
from tests.support.stand_in import CRAWL, refuse
from tests.support.waiting import free_port, wait_until

FILES = shard_files(random_crawl(seed=5, shards=14, pages=3), "wat")
INGEST = ["ingest", "sample", "--crawl", CRAWL, "--files", "all"]


def test_the_interval_holds_across_machines_and_each_reader_keeps_its_connection(fleet, stand_in, postgres_server):
    fleet.environment |= {"ATLAS_REQUEST_INTERVAL": "0.3", "ATLAS_READERS": "2"}
    fleet.environment["ATLAS_DATABASE_URL"] = postgres_server.new_database()  # which three commands migrate at once
    paths = stand_in.publish(FILES, "wat")
    fleet.add_workers()
    fleet.add_workers()
    fleet.spawn(*INGEST)
    wait_until(lambda: len(stand_in.requests) == len(paths) + 1)
    downloads = stand_in.requests[1:]
    # A busy machine may delay a request after its turn, but then not the one after it too.
    assert min(last.time - first.time for first, last in pairwise(downloads[::3])) > 2 * 0.3
    assert 1 < len({request.port for request in downloads}) <= 4


def test_local_files_pass_waiting_downloads_which_then_go_on_by_themselves(embedded, stand_in, tmp_path):
    embedded.environment |= {"ATLAS_LEASE_SECONDS": "10", "ATLAS_COOL_DOWN_SECONDS": "0.02"}
    paths = stand_in.publish(FILES, "wat")
    stand_in.faults[f"crawl-data/{CRAWL}/wat.paths.gz"] = [lambda handler: handler.send_file()]
    stand_in.outage = refuse(503)
    remote = embedded.spawn(*INGEST)
    wait_until(lambda: re.search(r"Waiting for Common Crawl since .* UTC: it is busy \(503\)", remote.output))
    embedded.ok("ingest", "local", *write_files(tmp_path / "local", FILES)[:3])
    refusals = stand_in.requests[1:]
    assert len(refusals) < 10 + (refusals[-1].time - refusals[0].time)  # the longest cool-down is over a second here
    stand_in.outage = None
    assert remote.succeeds()
    assert remote.output.count("Waiting for Common Crawl") == 1
    assert embedded.sql("SELECT state, attempts FROM ingest_shard") == [("done", 1)] * (len(paths) + 3)


def test_a_command_ends_when_its_address_is_mistyped_or_it_starts_offline(embedded, stand_in):
    ports = free_port(), free_port()
    urls = [f"http://127.0.0.1:{ports[number % 2]}/{name}" for number, name in enumerate(FILES)]
    mistyped = embedded.run("ingest", "typo", *urls)
    assert (mistyped.returncode, mistyped.stderr.count(b"cannot be reached")) == (1, len(FILES))

    stand_in.close()
    long_ago = "Server.objects.create(name=%r, answered_at=timezone.now().replace(year=2020))"
    embedded.ok("shell", "--command", "from django.utils import timezone; " + long_ago % stand_in.url[7:])
    offline = embedded.run("ingest", "sample", f"{stand_in.url}/a.wat")
    assert (offline.returncode, b"Common Crawl cannot be reached. Are you offline?" in offline.stderr) == (1, True)
    assert embedded.sql("SELECT state, attempts FROM ingest_shard WHERE source = 'a.wat'") == [("queued", 0)]
