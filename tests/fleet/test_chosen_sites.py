"""The commands for chosen sites and slices, on real workers."""

import os
import signal

from tests.support.cdx import CLUSTER, ingest_sites, publish_crawl, small_web
from tests.support.in_process import export, parse_csv
from tests.support.stand_in import hold, refuse
from tests.support.waiting import wait_until
from tests.support.web_graphs import CRAWL

TABLES = ["pages", "selection", "language-pairs", "host-links"]


def test_a_killed_worker_and_403s_change_no_export(fleet, stand_in, name, own_directory):
    places = publish_crawl(stand_in, small_web())
    ingest_sites(name, language="de", sites=28)
    first, second = (places[f"https://site4.de/{number}"][0] for number in range(2))
    stand_in.faults |= {first: [refuse(403), hold], second: [refuse(403)] * 2, CLUSTER: [refuse(403)]}
    fleet.add_workers()
    command = fleet.spawn("ingest", "german", "--crawl", "latest", "--language", "de", "--sites", "28")
    assert stand_in.holding.wait(90), command.output
    assert "Expect up to about 112 requests" in command.output
    ((worker,),) = wait_until(lambda: fleet.sql("SELECT worker FROM ingest_shard WHERE state = 'running'"))
    os.kill(int(worker.rpartition(":")[2]), signal.SIGKILL)
    assert command.succeeds()
    assert (fleet.sql("SELECT max(attempts) FROM ingest_shard"), any(stand_in.faults.values())) == ([(2,)], False)
    assert fleet.exports("german", TABLES) == b"".join(export(name, table) for table in TABLES)
    assert b"part, version 1: 3 pages on 1 domain" in fleet.ok("slice", "part", "german", "--suffix", "site4.de")


def test_a_list_is_read_extended_and_sliced(embedded, stand_in, tmp_path):
    publish_crawl(stand_in, small_web())
    (file := tmp_path / "sites.csv").write_text("Name;Website\nEx;https://WWW.example.org/\nGone;absent.org\n")
    ingest = ["ingest", "listed", "--crawl", "latest", "--domains", file]
    *_, account, offer, summary = embedded.ok(*ingest).decode().splitlines()
    assert account == "2 sites: 1 read, 1 not in this crawl."
    assert offer.endswith(f"To add it: crawl-atlas import_languages listed --crawl {CRAWL}")
    assert summary.startswith("listed, version 1: 3 pages on 1 domain.")

    assert b"part, version 1: 3 pages" in embedded.ok("slice", "part", "listed", "--suffix", "org")
    file.write_text(file.read_text() + "Shop;example-shop.org\nSite;site0.de\n")
    embedded.ok(*ingest)
    stand_in.requests.clear()
    assert b"part, version 2: 5 pages on 2 domains" in embedded.ok("reindex", "part")
    assert (len(parse_csv(embedded.ok("export", "part", "pages", "v=1"))), stand_in.requests) == (3, [])


def test_a_series_has_one_cost_and_one_bar_and_resumes_after_an_interruption(embedded, stand_in, crawls):
    stand_in.faults["cc-index/collections/CC-MAIN-2022-49/indexes/cluster.idx"] = [hold]
    ingest = ["ingest", "german", "--crawl", "2022..2023", "--suffix", "de", "--pages-per-site", "1"]
    command = embedded.spawn(*ingest)
    assert stand_in.holding.wait(90), command.output
    embedded.kill_everything()
    stand_in.release.set()
    command = embedded.spawn(*ingest)
    assert command.succeeds()
    assert [command.output.count(words) for words in ("In all, expect", "2/2 crawls, 11 pages", "100%")] == [1, 1, 1]
    assert command.output.endswith("See the trend at /d/german-2023-50/compare/?with=german-2022-49\n")
