"""Where a host's language comes from: the platform list, a directory or the sample."""

import io
from pathlib import Path
from random import Random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from ingest.commoncrawl.catalogue import Catalogue
from ingest.commoncrawl.columnar_index import attach_crawl_directory
from ingest.errors import InputError
from ingest.models import DirectoryPart
from ingest.sources.source import Source
from studies.builds.errors import NotInDataError
from studies.languages.coverage import coverage_caveat
from studies.languages.lists import LISTS, hosts_on
from tests.support.archives import gzipped, wat_records
from tests.support.in_process import (
    attach_file_directory,
    build_of,
    ingest,
    keyed,
    read_files,
    rows,
    work_on,
    write_files,
)
from tests.support.stand_in import CRAWL, cut, refuse

pytestmark = pytest.mark.usefixtures("light_builds")

LINKED = ["known.de", "french.fr", "mixed.com", "sub.french.fr", "facebook.com"]


def dataset_of(name, folder, pages, add=ingest):
    records = []
    for number, (host, language, links) in enumerate(pages):
        records += wat_records(f"http://{host}/{number}", [f"//{linked}" for linked in links], language=language)
    return add(name, write_files(folder, {"a.wat.gz": gzipped(records)}))


@pytest.fixture
def dataset(name, tmp_path):
    return dataset_of(name, tmp_path, [("source.com", "en", LINKED), ("known.de", "de", [])], read_files)


def index_part(entries):
    hosts, languages = zip(*entries, strict=True)
    bulk = [Random(n).randbytes(100_000) for n in range(len(hosts))]
    file = io.BytesIO()
    pq.write_table(
        pa.table({"url": bulk, "url_host_name": hosts, "content_languages": languages}), file, row_group_size=3
    )
    return file.getvalue()


def test_sixty_percent_of_the_known_pages_decide_and_no_host_inherits(name, tmp_path):
    votes = {"a.com": ["de"] * 3 + ["en"] * 2 + [None] * 4, "b.com": ["de"] * 4 + ["en"] * 3, "sub.a.com": [None]}
    dataset_of(name, tmp_path, [(host, language, []) for host, found in votes.items() for language in found])
    assert keyed(name, "hosts", "host", "language") == {"a.com": "de", "b.com": "mul", "sub.a.com": "und"}


def test_platforms_create_no_pairs_in_the_web_sample(web_sample):
    platforms = {"linkedin.com", "google.com", "creativecommons.org"}
    hosts = [row for row in rows(web_sample, "hosts") if row["domain"] in platforms]
    assert {row["domain"] for row in hosts} == platforms
    assert {(row["language"], row["language_source"]) for row in hosts} == {("mul", "platform list")}
    assert not {row["host"] for row in hosts} & {row["host"] for row in rows(web_sample, "pair-hosts")}


def test_the_lists_have_as_many_of_the_real_top_1000_as_the_manual_says(reference_data):
    lines = (reference_data / "indexes" / "cc-main-2026-apr-may-jun-domain-ranks.top1000.tsv").read_text().splitlines()
    top = {".".join(line.split("\t")[4].split(".")[::-1]) for line in lines[1:]}
    lists = {one.name: one.read() for one in LISTS}
    listed = top & {entry.domain for one in LISTS for entry in hosts_on(one, lists)}
    assert {"trustpilot.com", "icann.org", "cloudflare.com", "google.de", "mzstatic.com"} <= listed
    assert not {"wikipedia.org", "spiegel.de", "blogspot.se", "amazon.de"} & listed
    assert f"and {len(listed)} have a host on one" in (Path(__file__).parents[3] / "docs" / "web-graphs.md").read_text()


def test_an_operator_extends_the_platform_list(name, tmp_path, configure):
    (file,) = write_files(tmp_path, {"more.txt": b"\xef\xbb\xbf# ours\r\nWWW.One.com\r\n\r\n*.all.com # all of it\r\n"})
    configure(ATLAS_PLATFORM_LIST=file)
    hosts = {"one.com": "mul", "a.one.com": "de", "all.com": "mul", "a.b.all.com": "mul", "small.com": "de"}
    dataset_of(name, tmp_path, [(host, "de", []) for host in hosts])
    assert keyed(name, "hosts", "host", "language") == hosts


@pytest.mark.slow
def test_a_crawls_directory_raises_coverage_reading_only_two_columns(dataset, stand_in, name, tmp_path):
    first = [("www.french.fr", "fra,eng"), ("mixed.com", "eng"), ("known.de", "nld"), ("127.0.0.1", "eng")]
    second = [
        ("french.fr", "fra"),
        ("french.fr", "eng"),
        ("french.fr", None),
        ("mixed.com", "deu"),
        ("facebook.com", "eng"),
    ]
    files = {"warc/a.parquet": index_part(first), "warc/b.parquet": index_part(second), "robotstxt/c.parquet": b""}
    paths = stand_in.publish(
        {f"subset={k}": v for k, v in files.items()}, "cc-index-table", folder=f"cc-index/crawl={CRAWL}"
    )
    stand_in.faults[paths[0]] = [refuse(503), cut(1), cut()]
    assert coverage_caveat(build_of(work_on(dataset))).startswith("Coverage: 20.0% ")  # known.de, of five

    attach_crawl_directory(dataset, Catalogue(5), CRAWL)
    work_on(dataset)
    assert coverage_caveat(build_of(dataset)).startswith("Coverage: 40.0% ")  # and french.fr
    assert keyed(dataset, "hosts", "host", "language language_source") == {
        "source.com": ("en", "sample"),
        "known.de": ("nl", "directory"),
        "french.fr": ("fr", "directory"),
        "mixed.com": ("mul", "directory"),
        "sub.french.fr": ("und", "none"),
        "facebook.com": ("mul", "platform list"),
    }
    assert stand_in.bytes_sent < sum(map(len, files.values())) / 4

    requests = len(stand_in.requests)
    other = dataset_of(f"{name}2", tmp_path, [("mixed.com", None, ["french.fr"])])
    with pytest.raises(NotInDataError, match="not in this data"):
        rows(other, "language-pairs")
    attach_crawl_directory(other, Catalogue(5), CRAWL)
    assert keyed(work_on(other), "languages", "language", "pages hosts") == {
        "fr": (None, 1),
        "mul": (None, 1),
        "und": (None, 0),
    }
    assert len(stand_in.requests) == requests


@pytest.mark.slow
def test_a_directory_that_fails_leaves_the_one_in_use(dataset, stand_in, tmp_path):
    attach_file_directory(dataset, Source(str(*write_files(tmp_path, {"a.csv": b"french.fr,fr"}))), patience=1)
    stand_in.publish({"a.parquet": b"broken"}, "cc-index-table", "CC-MAIN-2024-10", "cc-index/subset=warc")
    assert attach_crawl_directory(dataset, Catalogue(5), "CC-MAIN-2024-10")
    work_on(dataset).revise()
    assert keyed(work_on(dataset), "hosts", "host", "language")["french.fr"] == "fr"
    for expected in ("fr", "und"):  # first the unfinished one goes, then the one in use
        dataset.drop_directory()
        assert keyed(work_on(dataset), "hosts", "host", "language")["french.fr"] == expected


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file_name", "data"),
    [
        ("hosts.csv", b"Hosts we know\n\nLanguage;Host\nFR;WWW.French.fr\n"),
        ("hosts.tsv", b"https://french.fr/a\tfra\n"),
        ("hosts.parquet", index_part([("french.fr", "fr")])),
    ],
    ids=["csv", "tsv", "parquet"],
)
def test_a_file_serves_as_a_directory(dataset, tmp_path, file_name, data):
    attach_file_directory(dataset, Source(str(*write_files(tmp_path, {file_name: data}))), patience=1)
    assert keyed(work_on(dataset), "language-pairs", "source target", "pairs") == {("en", "de"): 1, ("en", "fr"): 1}


@pytest.mark.parametrize(
    ("file_name", "data", "problem"),
    [
        ("a.csv", b"a.com,de\nb.com,German\n", "line 2: 'German' is not a language code"),
        ("a.csv", b"a.com,de\nnot a host,de\n", "line 2: 'not a host' is not a host name"),
        ("a.parquet", b"a.com,de\n", "not a readable Parquet file"),
        ("a.parquet", index_part([("a.com", ["de", "en"])]), "not a readable Parquet file"),
    ],
    ids=["language", "host", "not Parquet", "list of languages"],
)
def test_a_bad_directory_file_changes_nothing(dataset, tmp_path, file_name, data, problem):
    with pytest.raises(InputError, match=problem):
        attach_file_directory(dataset, Source(str(*write_files(tmp_path, {file_name: data}))), patience=1)
    assert work_on(dataset, [DirectoryPart]).directory is None
