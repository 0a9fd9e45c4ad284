"""Fetching a release's top million, and giving it to datasets."""

import gzip
import json
from random import Random

import pyarrow.parquet as pq
import pytest

from ingest import storage
from ingest.commoncrawl.catalogue import Catalogue
from ingest.commoncrawl.ranks import fetch_ranks, ranked_domains
from ingest.errors import InputError
from ingest.models import Dataset, StoredRanks
from studies.versions.changes import reindex
from tests.support import domain_graphs as graphs
from tests.support.domain_graphs import NEWEST, OLDER, OLDEST, RANKS_HEADER, publish_ranks, ranks_text
from tests.support.in_process import build_of, cut, export, ingest, keyed, work_on, write_files
from tests.support.packs import open_as, pack_of, unzipped
from tests.support.pages import text_of
from tests.support.random_crawls import random_crawl, shard_files
from tests.support.ranks import add_ranks, rank
from tests.support.stand_in import cut as cut_connection
from tests.support.stand_in import refuse

pytestmark = pytest.mark.usefixtures("own_ranks")

PATH = graphs.domain_path(NEWEST, "ranks")
THREE = ranks_text(["a.com", "b.org", "c.de"])
BEST = ["facebook.com", "unseen.org", *(f"site{number}.com" for number in range(30)), "never-crawled1.com"]


def fetch(release="latest", notify=print):
    return fetch_ranks(Catalogue(patience=1), release, None, notify)


def served(stand_in, data):
    graphs.list_releases(stand_in)
    stand_in.files[PATH] = data


def ranks_in(name, **values):
    return {
        domain: rank for domain, rank in keyed(name, "domains", "domain", "harmonic_rank", **values).items() if rank
    }


def expected(name, best):
    return {domain: best.index(domain) + 1 for domain in keyed(name, "domains", "domain", "pages") if domain in best}


@pytest.fixture
def dated(name, tmp_path):
    files = shard_files(random_crawl(seed=9, shards=2, pages=20), date="2025-06-01T00:00:00Z")
    return ingest(name, write_files(tmp_path / "dated", files))


def test_only_the_start_is_fetched_and_only_once(stand_in, monkeypatch):
    monkeypatch.setattr("ingest.formats.web_graph.ranks.TOP", 1000)
    monkeypatch.setattr("ingest.formats.web_graph.lines._TEXT_BYTES", 2**12)
    monkeypatch.setattr("ingest.commoncrawl.ranks._STEP_BYTES", 2**13)
    random = Random(1)
    publish_ranks(stand_in, domains := [f"d{random.getrandbits(64):x}.com" for _ in range(60_000)])
    stand_in.faults[PATH] = [lambda handler: handler.send_file(), refuse(503), cut_connection()]
    assert ranked_domains(fetch()) == domains[:1000]
    assert all(request.range and not request.range.endswith("-") for request in stand_in.requests_for(PATH))
    assert stand_in.bytes_sent < len(stand_in.files[PATH]) / 2
    stand_in.requests.clear()
    assert fetch().file == fetch(NEWEST).file
    assert not stand_in.requests


def test_real_lines(stand_in, reference_data):
    graphs.publish_real_ranks(stand_in, reference_data)
    said = []
    with storage.reading(fetch(notify=said.append).file) as file:
        found = {row.pop("domain"): tuple(row.values()) for row in pq.read_table(file).to_pylist()}
    assert (found["googleapis.com"], found["google.com"], found["udemy.com"]) == ((1, 1), (3, 2), (1000, 1722))
    assert (found["www.gov.uk"], found["service.gov.uk"], len(found)) == ((383, 251), (209, 783), 1000)
    assert said == [f"{PATH} ranks only 1,000 of the 121,091,933 domains that Common Crawl states."]


@pytest.mark.parametrize(
    "text",
    [
        THREE.replace("\n", "\r\n"),
        THREE.rstrip(),
        THREE.replace("\t#n_hosts", "").replace("\t1\n", "\n"),
        ranks_text(["a.com", "b.org", "blog.c.de", "A.com", "no name", "c.de", "b.org"]),
    ],
    ids=["CRLF", "no last line end", "an early release", "repeats, and names that are no domains"],
)
def test_odd_files_give_the_right_domains(stand_in, text):
    served(stand_in, gzip.compress(text.encode()))
    assert ranked_domains(fetch()) == ["a.com", "b.org", "c.de"]


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (gzip.compress(THREE.encode())[:-30], "is damaged: the file is cut at byte"),
        (b"", "is damaged: the file is cut at byte 0"),
        (b"<html>Sign in</html>", "is damaged: it is no gzip data"),
        (gzip.compress(b"0\tcom.a\t1\n"), "is no file of ranks: it starts with '0"),
        (gzip.compress(b""), "is no file of ranks"),
        (gzip.compress(RANKS_HEADER.encode()), "ranks no domain"),
        (gzip.compress(THREE.encode()[:-12]), "has a line that is no rank: '3"),
        (gzip.compress(THREE.replace("\n2\t", "\n7\t").encode()), "is out of order: rank 7 stands where 2 should"),
    ],
    ids=lambda one: one if isinstance(one, str) else "",
)
def test_a_bad_file_is_named_and_nothing_of_it_is_kept(stand_in, data, said):
    served(stand_in, data)
    with pytest.raises(InputError, match=f"{PATH} {said}"):
        fetch()
    assert not StoredRanks.objects.filter(release=NEWEST).exists()
    publish_ranks(stand_in, ["a.com"])
    assert ranked_domains(fetch()) == ["a.com"]


@pytest.mark.slow
def test_a_dataset_gets_the_nearest_release_and_its_versions_keep_theirs(stand_in, dated, name, visitor):
    publish_ranks(stand_in, BEST, release=OLDER)
    publish_ranks(stand_in, BEST[::-1], release=NEWEST)
    before = export(name, "domains")
    assert add_ranks(dated, "") == (
        f"{name} gets the top 33 ranks of {OLDER}. Of the releases that have ranks, that is the nearest to its date of "
        "2025-06-01."
    )
    work_on(dated)
    assert rank(dated, OLDER).builds.count() == 2  # nothing changed
    rank(dated)
    assert (export(name, "domains", v=1), ranks_in(name, v=1)) == (before, {})
    assert ranks_in(name, v=2) == expected(name, BEST) != expected(name, BEST[::-1]) == ranks_in(name)
    assert next(iter(ranks_in(name, sort="harmonic_rank", v=2).items())) == ("facebook.com", 1)

    def said(domain, version):
        return text_of(visitor.get(f"/d/{name}/domains/{domain}/?v={version}"))

    assert f"({OLDER}), it is number 1 by harmonic centrality." in said("facebook.com", 2)
    assert "it is not among the top 33 by" in said(min(keyed(name, "domains", "domain", "pages").keys() - set(BEST)), 2)
    assert "harmonic" not in said("facebook.com", 1)
    assert f"crawl-atlas import_ranks {name}" in visitor.get(f"/d/{name}/groups.csv?by=rank&v=1").text


@pytest.mark.slow
def test_ranks_travel_in_packs_and_to_slices(stand_in, dated, name, tmp_path):
    publish_ranks(stand_in, BEST)
    publish_ranks(stand_in, BEST[::-1], release=OLDER)
    rank(dated)
    bare = pack_of(name)
    assert f"import_ranks {name}-again --release {NEWEST}" in unzipped(bare)["README.txt"].decode()
    with pytest.raises(InputError, match="came from a pack without its pages"):
        add_ranks(open_as(f"{name}-bare", bare, tmp_path))
    opened, wanted = open_as(f"{name}-pack", pack_of(name, pages=True), tmp_path), expected(name, BEST)
    dated.delete()
    StoredRanks.objects.get(release=NEWEST).delete()
    reindex(opened)
    assert ranks_in(work_on(opened)) == ranks_in(f"{name}-bare") == wanted

    part = cut(f"{name}-part", opened, suffix="com")
    opened.delete()
    reindex(part)
    assert ranks_in(work_on(part)) == expected(part, BEST) != {}
    assert build_of(part).manifest.provenance.ranks == NEWEST
    assert ranks_in(rank(part, OLDER)) == expected(part, BEST[::-1])


@pytest.mark.slow
def test_lost_ranks_are_named_and_fetched_again(stand_in, dated, name):
    publish_ranks(stand_in, BEST)
    add_ranks(dated)
    storage.remove(StoredRanks.objects.get(release=NEWEST).file)
    assert f"`crawl-atlas import_ranks {name} --release {NEWEST}` fetches" in work_on(dated).builds.latest("pk").reason
    add_ranks(dated, NEWEST)
    reindex(dated)
    assert ranks_in(work_on(dated)) == expected(name, BEST)


def test_the_admin_adds_them_and_says_which_release_it_passed_over(stand_in, dated, staff):
    publish_ranks(stand_in, BEST, release=OLDEST)
    graphs.forbid(stand_in, OLDER, "ranks")

    def press(release):
        url = f"/admin/ingest/dataset/{dated.pk}/control/"
        return text_of(staff.post(url, {"control": "ranks", "release": release}, follow=True), "body")

    assert f"lists {OLDER}, but does not serve its file of domain ranks. A new release" in press(OLDER)
    assert "Web graph not found: cc-main-1999" in press("cc-main-1999")
    assert Dataset.objects.get(pk=dated.pk).revision == dated.revision
    assert f"lists {OLDER}, but does not serve its file of domain ranks, so {OLDEST} is used." in press("")
    assert Dataset.objects.get(pk=dated.pk).ranks_id == OLDEST


def test_only_a_dataset_of_pages_takes_them(stand_in, imported):
    with pytest.raises(InputError, match="only a dataset of pages can be given ranks"):
        add_ranks(Dataset.objects.get(name=imported))
    assert not stand_in.requests


def test_old_pages_do_not_get_stuck_on_the_releases_of_2017(stand_in):
    publish_ranks(stand_in, ["a.com"], release=OLDEST)
    early = [{"id": f"cc-main-2017-{week}", "crawls": [f"CC-MAIN-2017-{week}"]} for week in (13, 26, 39, 51)]
    stand_in.files["graphinfo.json"] = json.dumps([*json.loads(stand_in.files["graphinfo.json"]), *early]).encode()
    assert fetch_ranks(Catalogue(patience=1), "", "2015", print).release == OLDEST
    with pytest.raises(InputError, match="The releases of 2017 have another layout"):
        fetch("cc-main-2017-26")
