"""A revisit is a page with its own address and time, and the facts of its original."""

from base64 import b64encode
from hashlib import sha256
from itertools import permutations
from random import Random

import pyarrow.parquet as pq
import pytest

from explorer.management.watching import wait_for_index
from ingest import storage
from studies.versions.changes import remove_shards
from tests.support.archives import gzipped, http, response, revisit, sha1, wat_record
from tests.support.in_process import build_of, cut, export, ingest, keyed, rows, work_on, write_files
from tests.support.manifests import stored_manifest
from tests.support.pages import text_of
from tests.support.random_crawls import TEXTS

THEN, NOW = "2023-05-01T10:00:00Z", "2024-05-01T10:00:00Z"
NO_ORIGINAL, FOREIGN = "a revisit with no original", "a revisit of another domain's page"
NOT_MODIFIED = {"head": b"HTTP/1.1 304 Not Modified\r\n\r\n", "profile": "server-not-modified"}
ONLY_CHANGED = (
    "This dataset covers only the pages that changed: 80% of its captures are revisits with no original. For those, "
    "add the files captured on 2023-05-01"
)


def site(number, version):
    return f'<script src="/jquery-{version}.js"></script><p>{TEXTS["de"]} {number}</p><a href="//linked.org">'


@pytest.fixture
def harvests(tmp_path):
    """Ten sites. In the second harvest, two have a newer jQuery and eight are revisits."""
    urls = {number: f"https://site{number}.de/" for number in range(10)}
    first = [response(site(number, "1.12.4"), url, date=THEN) for number, url in urls.items()]
    second = [
        response(site(number, "3.7.1"), url, date=NOW)
        if number in (3, 6)
        else revisit(url, NOW, sha1(site(number, "1.12.4")), url, THEN)
        for number, url in urls.items()
    ]
    return write_files(tmp_path, {"z-2023.warc.gz": gzipped(first), "a-2024.warc.gz": gzipped(second)})


@pytest.mark.slow
def test_two_of_ten_sites_upgraded_in_whichever_order_the_files_come(name, harvests):
    for number, files in enumerate(permutations(harvests)):
        for file in files:
            whole = ingest(f"{name}-{number}", [file], "cld2")
        assert keyed(whole, "shards", "source", "pages") == {"a-2024.warc.gz": 10, "z-2023.warc.gz": 10}
        assert (build_of(whole).manifest.skipped, build_of(whole).manifest.provenance.missing_originals) == ({}, None)
    assert export(f"{name}-0", "pages") == export(f"{name}-1", "pages")
    cut(name, whole, since="2024")
    assert keyed(name, "library-versions", "version", "share") == {"1.12.4": 80, "3.7.1": 20}
    assert [tuple(row.values()) for row in rows(name, "pages")] == [
        (f"https://site{number}.de/", f"site{number}.de", "de", NOW) for number in range(10)
    ]


@pytest.mark.slow
def test_without_the_originals_every_figure_says_so(name, harvests, visitor):
    dataset = ingest(name, harvests, "cld2")
    remove_shards(dataset.shards.filter(source="z-2023.warc.gz"))
    assert build_of(work_on(dataset)).manifest.skipped == {NO_ORIGINAL: 8}
    assert keyed(name, "shards", "source", "pages") == {"a-2024.warc.gz": 2}
    assert f"{ONLY_CHANGED}." in wait_for_index(dataset)
    for path in ("", "scripts/", "tables/pages/", "top-libraries/embed", "libraries.json"):
        assert f"{ONLY_CHANGED}." in visitor.get(f"/d/{name}/{path}").text, path
    assert ONLY_CHANGED not in visitor.get(f"/d/{name}/?v=1").text

    part = cut(f"{name}-all", dataset, suffix="de")
    assert f"{ONLY_CHANGED} to its parent." in text_of(visitor.get(f"/d/{part}/"))
    # These cannot tell which of the revisits would be theirs, and must not give away the figures of others.
    for unsure in (cut(f"{name}-de", dataset, "de"), cut(f"{name}-nested", part, domains=["site3.de"])):
        text = text_of(visitor.get(f"/d/{unsure}/"))
        assert ("may cover only the pages that changed" in text, "80%" in text, "2023" in text) == (True, False, False)
    assert build_of(cut(f"{name}-3", dataset, domains=["site3.de"])).manifest.provenance.missing_originals is None


def test_an_original_in_an_older_page_table_needs_rereading(name, harvests):
    dataset = ingest(name, harvests[:1], "cld2")
    path = storage.address(dataset.shards.get().page_table)
    pq.write_table(pq.read_table(path).select(range(9)), path)
    dataset.shards.update(page_table_version=1)
    ingest(name, harvests, "cld2")
    assert build_of(name).manifest.provenance.missing_originals.endswith(", or reread the older ones.")
    assert (build_of(name).facts["pages"], build_of(name).manifest.provenance.date) == (12, None)


def test_an_original_is_found_across_digests_bases_and_a_clock_that_is_seconds_off(name, tmp_path):
    german, french, raw = f"<p>{TEXTS['de']}", f"<p>{TEXTS['fr']}", sha256(b"page").digest()

    def naming(time, digest=None, date=NOW):
        return revisit("http://a.com/", date, digest, "http://a.com/", time, **({} if digest else NOT_MODIFIED))

    originals = [
        response(german, "http://a.com/", date=THEN),
        response(french, "http://a.com/", date="2023-05-01T10:00:20Z"),
        response(german, "http://a.com/hex", date=THEN, digest=f"sha-256:{raw.hex()}"),
    ]
    expected = {
        revisit("http://a.com/64", NOW, f"sha256:{b64encode(raw).decode()}"): "de",
        naming("2023-05-01T09:59:57Z"): "de",
        naming("2023-05-01T10:00:03Z"): "de",
        naming("2023-05-01T10:00:17Z"): "fr",
        naming("2023-05-01T10:00:03Z", "md5:" + "ab" * 16): "de",
        naming("2024-05-01T10:00:03Z", date="2024-06-01T00:00:00Z"): "fr",
    }
    skipped = [
        naming("2023-05-01T10:01:21Z"),
        naming("2023-05-01T10:00:03Z", sha1("another page")),
        naming("2025-01-01T00:00:00Z", date="2025-01-01T00:00:05Z"),
    ]
    ingest(name, write_files(tmp_path, {"a.warc": b"".join([*expected, *skipped, *originals])}), "cld2")
    assert [page["language"] for page in rows(name, "pages")[: -len(originals)]] == list(expected.values())
    assert build_of(name).manifest.skipped == {NO_ORIGINAL: 3}


def test_each_kind_of_revisit_finds_its_original_or_its_reason(name, tmp_path):
    german, french = f"<p>{TEXTS['de']}", f"<p>{TEXTS['fr']}"
    between, later = "2023-06-01T00:00:00Z", "2025-01-01T00:00:00Z"
    originals = [
        response(german, "http://a.com/", date=THEN),
        response(french, "http://a.com/", date=between),
        response("<p>", "http://a.com/", date=later),
        response("", "http://a.com/empty", date=THEN),
        response(french, "http://a.com/ü", date=THEN, digest="sha256:" + "ab" * 32),
    ]
    expected = {
        revisit("https://blog.a.com/elsewhere", NOW, sha1(german)): "de",
        revisit("http://a.com/no-head", NOW, sha1(german), head=b""): "de",
        revisit("http://a.com/other-digest", NOW, sha1("?"), "<http://a.com/ü>", THEN): "fr",
        revisit("http://a.com/", NOW, sha1(""), **NOT_MODIFIED): "fr",
        revisit("http://a.com/", NOW, None, "http://a.com/", THEN, **NOT_MODIFIED): "de",
        revisit("http://a.com/", "2024-06-01T00:00:00Z", None, "http://a.com/", NOW, **NOT_MODIFIED): "fr",
    }
    skipped = [
        revisit("http://a.com/", NOW, sha1("changed since")),
        revisit("http://a.com/new", NOW, sha1(""), **NOT_MODIFIED),
        revisit("http://a.com/", NOW, None, "http://a.com/", "2023-12-01T00:00:00Z", **NOT_MODIFIED),
        revisit("http://b.com/", NOW, sha1(german)),
        revisit("http://b.com/", NOW, sha1("parked"), "http://c.com/", THEN),
        revisit("http://a.com/logo", NOW, sha1("image"), head=http("", headers={"Content-Type": "image/png"})),
        revisit("http://a.com/logo.PNG?1", NOW, sha1("image"), head=b""),
        revisit("http://a.com/gone", NOW, sha1(german), head=http("", "404 Not Found")),
    ]
    ingest(name, write_files(tmp_path, {"a.warc": b"".join([*expected, *skipped, *originals])}), "cld2")
    pages = rows(name, "pages")[: -len(originals)]
    assert ([page["language"] for page in pages], pages[0]["host"]) == (list(expected.values()), "blog.a.com")
    assert build_of(name).manifest.skipped == {NO_ORIGINAL: 3, FOREIGN: 2, "not HTML": 2, "status other than 200": 1}
    assert build_of(name).manifest.provenance.missing_originals.endswith("of the harvests before 2024-05-01.")


@pytest.mark.slow
@pytest.mark.parametrize("details", [{"head": b""}, NOT_MODIFIED], ids=["no head", "not modified"])
def test_one_revisit_that_has_its_original_hides_none_that_lack_theirs(name, tmp_path, details):
    found = response("<p>", "http://a.com/", date=THEN) + revisit("http://a.com/", NOW, sha1("<p>"), **details)
    orphans = b"".join(revisit(f"http://a.com/{n}", NOW, sha1(str(n)), **details) for n in range(100))
    images = b"".join(revisit(f"http://a.com/{n}.png", NOW, sha1(str(n)), **details) for n in range(100))
    first, second = write_files(tmp_path, {"a.warc": found + images, "b.warc": orphans})
    assert build_of(ingest(name, [first], "cld2")).manifest.provenance.missing_originals is None
    assert build_of(ingest(name, [second], "cld2")).manifest.provenance.missing_originals == (
        "This dataset covers only the pages that changed: 98% of its captures are revisits with no original. They "
        "state no type, and may be of images or other files. For those, add the files of the harvests before "
        "2024-05-01."
    )


def test_revisits_of_another_domains_page_are_warned_of_and_no_files_are_asked_for_them(name, tmp_path):
    parked = [revisit(f"http://{n}.com/", NOW, sha1("<p>"), "http://a.com/", THEN) for n in "bcd"]
    orphan = revisit("http://a.com/x", NOW, sha1("x"), "http://a.com/x", "2022-02-02T00:00:00Z")
    files = {"a.warc": b"".join([response("<p>", "http://a.com/", date=THEN), *parked]), "b.warc": orphan}
    said = [
        build_of(ingest(name, [file], "cld2")).manifest.provenance.missing_originals.partition(": ")[2]
        for file in write_files(tmp_path, files)
    ]
    assert said == [
        "75% of its captures are revisits with no original on their own domain. All repeat another domain's page, and "
        "cannot count.",
        "80% of its captures are revisits with no original on their own domain. Some repeat another domain's page, and "
        "cannot count. For those that can, add the files captured on 2022-02-02.",
    ]


def test_a_wat_revisit_is_a_page(name, tmp_path):
    header = {"WARC-Target-URI": "http://a.com/", "WARC-Payload-Digest": sha1("<p>")}
    answer = {"Response-Message": {"Status": "200"}, "Headers": {"Content-Type": "text/html"}}
    html = {"HTML-Metadata": {"Links": [{"path": "A@/href", "url": "//b.com"}]}}
    records = [
        wat_record(header | {"WARC-Type": "revisit", "WARC-Date": NOW}, {"HTTP-Response-Metadata": answer}),
        wat_record(header | {"WARC-Type": "response", "WARC-Date": THEN}, {"HTTP-Response-Metadata": answer | html}),
    ]
    ingest(name, write_files(tmp_path, {"a.wat": b"".join(records)}))
    assert [page["captured"] for page in rows(name, "pages")] == [NOW, THEN]
    assert keyed(name, "links", "target", "pages") == {"b.com": 2}


@pytest.mark.slow
def test_a_deduplicated_crawl_has_the_figures_of_the_full_one(name, tmp_path, monkeypatch):
    monkeypatch.setattr("studies.builds.engines.duckdb_engine.GROUP_PAGES", 80)
    random, seen = Random(4), set()
    full, deduplicated = ([[] for _ in range(4)] for _ in range(2))
    for number in range(200):
        domain, content, file = random.randrange(12), random.randrange(6), random.randrange(4)
        body = (
            f"{site(content, f'1.{content}.0')}<a href='//site{content}.de'><p>{TEXTS[random.choice(['de', 'fr'])] * 9}"
        )
        url, date = f"https://site{domain}.de/{number % 7}", f"{2000 + number % 20}-01-01T00:00:00Z"
        full[file].append(page := response(body, url, date=date))
        deduplicated[file].append(revisit(url, date, sha1(body)) if (domain, body) in seen else page)
        seen.add((domain, body))
    assert len(seen) < 120
    for kind, files in {"full": full, "less": deduplicated}.items():
        ingest(
            name + kind, write_files(tmp_path / kind, {f"{n}.gz": gzipped(one) for n, one in enumerate(files)}), "cld2"
        )
    for table in (
        "shards",
        "pages",
        "links",
        "hosts",
        "language-pairs",
        "libraries",
        "library-versions",
        "script-files",
    ):
        assert export(f"{name}less", table) == export(f"{name}full", table), table
    assert stored_manifest(f"{name}less") | {"dataset": f"{name}full"} == stored_manifest(f"{name}full")
