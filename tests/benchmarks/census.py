"""A census from a directory that has been read, against one plain query for its pairs, and then its pages."""

import time
from pathlib import Path
from statistics import median

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tests.benchmarks import jobs, report
from tests.benchmarks.measuring import in_fresh_process, measured
from tests.benchmarks.synthetic_graph import CRAWL, SyntheticGraph, _chance, _dotted

_FULL, _REDUCED = 60_000_000, 6_000_000
_PARTS = 300
_CPU_SECONDS, _MEMORY_MB, _PAGE_SECONDS = 300, 4000, 0.5
_PAGES = ["census/", "languages/en/", "languages/de/", "census/de/en/", "census/en/de/", "tables/language-domains/"]
_SUFFIXES = ["", "com", "uk", "co.uk", "cz", "museum"]

# It knows the suffixes of two labels, and no longer ones or wildcards.
_PLAIN = """
    WITH labelled AS (
        SELECT string_split(host, '.') AS labels, labels[-2] || '.' || labels[-1] AS ending, language, pages
        FROM read_parquet($files)
    ),
    counted AS (
        SELECT if(ending IN (FROM suffixes), labels[-3] || '.' || ending, ending) AS domain, language,
            sum(pages) AS pages
        FROM labelled GROUP BY ALL
    ),
    published AS (
        SELECT domain, language FROM counted
        QUALIFY pages >= 10 AND 20 * pages >= sum(pages) OVER (PARTITION BY domain)
            AND count_if(pages >= 10) OVER (PARTITION BY domain) <= 12
    )
    SELECT one.language, other.language, count(*) FROM published one JOIN published other USING (domain) GROUP BY ALL
"""


class _Hosts(SyntheticGraph):
    """Pages have a long tail and a mean of about 40. A quarter of the hosts have some in a second language."""

    def directory(self, part):
        from ingest.formats.language.codes import declared_code

        for ids in self._ids(part, _PARTS):
            suffixes, domains, subdomains, languages = self._labels(ids)
            subdomains = pc.if_else(pc.equal(subdomains, "www"), None, subdomains)
            hosts = _dotted(subdomains, domains, pc.replace_substring_regex(suffixes, r"(.+)\.(.+)", r"\2.\1"))
            coded = languages.dictionary_encode()
            codes = pa.array([declared_code(code) or code for code in coded.dictionary.to_pylist()]).take(coded.indices)
            pages = (8 * (1 - _chance(ids, 6)) ** -0.85 - 7).astype(np.int64)
            rows = np.repeat(np.arange(len(ids)), 1 + (_chance(ids, 7) < 0.25))
            is_second = np.append(False, rows[1:] == rows[:-1])
            second = pc.if_else(_chance(ids, 8) < 0.6, "en", codes.take(np.roll(np.arange(len(ids)), 9))).take(rows)
            counts = np.where(is_second, 1 + (pages * _chance(ids, 9) ** 2).astype(np.int64)[rows], pages[rows])
            columns = [hosts.take(rows), pc.if_else(is_second, second, codes.take(rows)), counts]
            yield pa.table(columns, names=["host", "language", "pages"])


def run(bench):
    hosts = _FULL if bench.full else _REDUCED
    report.heading(f"Census: {hosts:,} hosts")
    files = in_fresh_process(_store_directory, hosts)
    ours, disk, pairs = in_fresh_process(_count)
    plain, expected = in_fresh_process(_plain_query, files, bench.folder)
    assert pairs == expected
    report.at_most("Counting", f"{ours.wall:,.0f} s wall, {disk / 1e6:,.0f} MB kept", ours.cpu, _CPU_SECONDS, " CPU-s")
    report.at_most("Peak memory", "", ours.megabytes, _MEMORY_MB, " MB")
    against = f"{ours.cpu:,.0f} against {plain.cpu:,.0f} CPU-s, in {plain.megabytes:,.0f} MB"
    report.at_most("Against one query for its pairs", against, ours.cpu / plain.cpu, 2)
    for page, visits in in_fresh_process(_visit).items():
        seconds, suffix = max(visits)
        detail = f"median {median(one for one, _ in visits):.2f} s, slowest with suffix={suffix}"
        report.at_most(page, detail, seconds, _PAGE_SECONDS, " s")


def _store_directory(hosts):
    jobs.start_django()
    from ingest import storage
    from ingest.imports.host_languages import write_part
    from ingest.models import Dataset, Directory

    directory, made = Directory.objects.create(source=CRAWL, crawl=CRAWL), _Hosts(Path(), hosts, 0)
    for part in range(_PARTS):
        file = Path(storage.address(stored := f"{directory.folder}/part-{part:05}.parquet"))
        file.parent.mkdir(parents=True, exist_ok=True)
        write_part(made.directory(part), file)
        directory.parts.create(location=stored, file=stored, state="done")
    fields = {"made_of": "census", "crawl": CRAWL, "particulars": {"crawl": CRAWL}, "public": True}
    Dataset.objects.create(name="census", directory=directory, revision=1, **fields)
    return [storage.address(part.file) for part in directory.parts.all()]


def _count():
    jobs.start_django()
    from ingest import storage
    from ingest.models import Dataset
    from tests.support.in_process import build_of, keyed, work_on

    with measured() as cost:
        work_on(Dataset.objects.get(name="census"))
    disk = sum(file.stat().st_size for file in Path(storage.address(build_of("census").folder)).iterdir())
    return cost, disk, keyed("census", "shared-sites", "source target", "domains")


def _plain_query(files, folder):
    from ingest.formats.hosts.urls import public_suffixes

    connection = duckdb.connect(config={"memory_limit": "4GiB", "temp_directory": str(folder / "spill")})
    connection.register("suffixes", pa.table({"suffix": [one for one in public_suffixes() if one.count(".") == 1]}))
    with measured() as cost:
        rows = connection.execute(_PLAIN, {"files": files}).fetchall()
    return cost, {(source, target): domains for source, target, domains in rows if source != target}


def _visit():
    """Each address once, so that no answer is remembered."""
    jobs.start_django()
    from django.test import Client

    def seconds(page, suffix, number):
        client, start = Client(SERVER_NAME="localhost", REMOTE_ADDR=f"127.2.0.{number}"), time.perf_counter()
        assert client.get(f"/d/census/{page}", {"suffix": suffix}).status_code == 200
        return time.perf_counter() - start, suffix

    for page in _PAGES:
        seconds(page, "xyz", 99)  # a process imports and opens things at first
    return {page: [seconds(page, one, number) for one in _SUFFIXES] for number, page in enumerate(_PAGES, start=1)}
