"""Knowing before one waits: which ways to data work, and what a request would cost."""

import gzip
import io
import json
from random import Random

import pytest
from django.contrib.auth.models import User
from django.core.management import call_command

from ingest.errors import InputError
from ingest.kinds import probes, source_check
from ingest.kinds.registry import all_kinds
from ingest.kinds.source_check import SourceCheck
from ingest.models import CrawlPace, Dataset
from tests.support.archives import gzipped, wat_records
from tests.support.cdx import CLUSTER, page, publish_crawl
from tests.support.domain_graphs import domain_path, publish_domain_graph
from tests.support.mirror import Mirror
from tests.support.pages import text_of
from tests.support.stand_in import refuse
from tests.support.statistics import random_statistics
from tests.support.web_graphs import CRAWL, RELEASE, Graph, part_path, publish_graph

pytestmark = pytest.mark.slow

SAMPLE, SITES, CENSUS, WEB, DOMAINS = (
    all_kinds()[name].request.title for name in ("sample", "sites", "census", "graph", "domain_graph")
)
WAT = f"crawl-data/{CRAWL}/segments/1.0/wat/a.warc.wat.gz"
FOOTER = f"cc-index/table/cc-main/warc/crawl={CRAWL}/subset=warc/part-00000.zstd.parquet"


@pytest.fixture
def server(stand_in, configure):
    publish_graph(stand_in, Graph(["a.de", "b.fr"], [("a.de", "b.fr"), ("b.fr", "a.de")], []), parts=(1, 1))
    publish_domain_graph(stand_in, ["a.de", "b.fr", "c.org"], [("a.de", "b.fr")], release=RELEASE)
    publish_crawl(stand_in, [page(f"https://site{number}.de/", "de") for number in range(16)], block_lines=2)
    stand_in.publish({"a.warc.wat.gz": gzipped(wat_records("https://a.de/"))}, "wat", CRAWL)
    stand_in.files["languages.csv"] = random_statistics()[0].encode()
    stand_in.mirror = Mirror(stand_in.files)
    configure(ATLAS_STATISTICS_URL=f"{stand_in.url}/languages.csv", ATLAS_CC_MIRROR=stand_in.mirror.address)
    yield stand_in
    stand_in.mirror.close()


def said_by(*arguments):
    call_command(*arguments, stdout=(said := io.StringIO()))
    return said.getvalue().replace("\xa0", " ")


def failures():
    results = list((check := SourceCheck()).run())
    return {one.what: one.words for one in results if not one.works}, {
        one.what for one in check.ways() if not one.works
    }


def test_all_works_and_it_names_what_it_tried_and_asks_again_each_time(server):
    said = said_by("check_sources")
    assert "FAILS" not in said
    assert [kind for kind in all_kinds().values() if kind.request.offer and not kind.request.probes] == []
    for words in (f"A block of {CRAWL} lists 2 pages", "The mirror: works. A page of site", f"{DOMAINS}: works."):
        assert words in said
    assert f"2 hosts and 2 links of {RELEASE}" in said
    assert f"3 domains, 1 link and 3 ranks of {RELEASE}" in said
    server.files["graphinfo.json"] = b"<html>"
    with pytest.raises(InputError, match="do not work from here"):
        said_by("check_sources")


@pytest.mark.parametrize(
    ("path", "body", "what", "cause", "ways"),
    [
        (WAT, b"<html>An error", "The files of a crawl", "a.warc.wat.gz", {SAMPLE}),
        (CLUSTER, b"<html>\n" * 9, "The index of sites", "cluster.idx does not list a block", {SITES}),
        (FOOTER, b"<html>An error", "The language directory", "no Parquet footer", {CENSUS, WEB}),
        (part_path("edges", 0), gzip.compress(b"a b"), "The graph of hosts", "line that is no edge: 'a b'", {WEB}),
        (domain_path(RELEASE, "ranks"), gzip.compress(b"x"), "The graph of domains", "no file of ranks", {DOMAINS}),
        ("languages.csv", None, "The statistics of languages", "(404)", set()),
    ],
    ids=lambda value: value if isinstance(value, str) and value.startswith("The") else "",
)
def test_what_fails_is_named_with_its_cause_and_the_ways_that_need_it(server, path, body, what, cause, ways):
    server.files[path] = body
    failed, closed = failures()
    assert cause in failed.pop(what)
    assert (set(failed.values()) <= {f"The cause is that of “{what}”."}, closed) == (True, ways)


def test_a_mirror_that_fails_closes_no_way(server):
    server.mirror.outage = refuse(503)
    assert failures() == ({"The mirror": "The mirror does not serve it: it is busy (503)."}, set())


def test_a_crawls_id_does_without_the_list(server):
    server.files["collinfo.json"] = json.dumps([]).encode()
    assert f"{SAMPLE}: works. Give a crawl's id." in said_by("check_sources", "--crawl", CRAWL)


def test_offline_it_says_so_and_shows_no_credentials(configure, monkeypatch):
    monkeypatch.setattr(probes, "PATIENCE_SECONDS", 0.1)
    dead = "http://me:secret@127.0.0.1:9"
    configure(ATLAS_CC_URL=dead, ATLAS_CRAWL_LIST_URL=f"{dead}/collinfo.json", ATLAS_STATISTICS_URL=f"{dead}/a.csv")
    failed, closed = failures()
    assert ("offline" in failed["The list of crawls"], closed) == (True, {SAMPLE, SITES, CENSUS, WEB, DOMAINS})
    assert "secret" not in f"{failed} {SourceCheck().heading}"


def test_nothing_starts_once_the_time_is_up(server, monkeypatch):
    monkeypatch.setattr(source_check, "SECONDS", -1)
    assert "not tried" in failures()[0]["The list of crawls"]
    assert server.requests == []


def test_estimates_use_the_speed_that_it_saw_and_a_dry_run_starts_nothing(server, name):
    asking = ("ingest", name, "--crawl", CRAWL, "--files", "1", "--dry-run")
    assert "At 100 Mbit/s the download takes about a minute." in said_by(*asking)
    padding = gzipped(wat_records(f"https://b.de/{Random(0).randbytes(2**21).hex()}"))
    server.files[WAT] += padding
    assert "Mbit/s." in said_by("check_sources")
    assert CrawlPace.objects.filter(bytes_a_second__gt=0).update(bytes_a_second=10e6 / 8) == 1
    server.requests.clear()
    said = said_by(*asking)
    assert "At the last measured 10 Mbit/s the download takes about 2 minutes." in said
    assert said.endswith("Nothing was started.\n")
    assert (server.requests, Dataset.objects.filter(name=name).exists()) == ([], False)


def test_the_admin_checks_only_when_an_operator_asks(server, staff, visitor):
    assert 'href="/admin/sources/"' in staff.get("/admin/ingest/dataset/add/").text
    visitor.force_login(User.objects.get_or_create(username="onlooker", is_staff=True)[0])
    assert (staff.get("/admin/sources/").status_code, visitor.post("/admin/sources/").status_code) == (200, 403)
    assert server.requests == []
    del server.files[WAT]
    said = text_of(staff.post("/admin/sources/"))
    assert all(words in said for words in (f"{SAMPLE} Fails. It needs the files of a crawl.", f"{SITES} Works.", "404"))
