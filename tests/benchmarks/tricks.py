"""Each trick in the products' SQL, against the plain way to say the same. Both must give the same stored rows."""

import shutil
import time
from dataclasses import replace

import duckdb
import pyarrow.parquet as pq

from tests.benchmarks import jobs, report
from tests.benchmarks.measuring import in_fresh_process
from tests.benchmarks.reading import read_to_page_tables
from tests.benchmarks.synthetic_crawl import SyntheticCrawl

_SITE_PAGES, _RECURRENCES = 8000, 8  # in 512 files, a crawled host has eight pages
_TURNS = 10
_BY_LAYOUT = ("layouts", "layout_sets", "page_layouts", "loads", "contacts")  # what is counted from them must agree

# The product, the trick's text in it, the plain text, and the products whose time it changes.
_FOR_LARGE_SITES = {
    "Counting layouts, not pages": ("scripts.alike_pages", "hash(scripts) AS", "page AS", "scripts."),
    "Grouping by a list's hash": ("scripts.alike_pages", "hash(scripts) AS", "scripts AS", "scripts.alike_pages"),
    "Blanking hosts that no rule names": (
        "scripts.script_addresses scripts.loads",
        "coalesce(deciding_host, '')",
        "host",
        "scripts.script_addresses scripts.recognised_addresses scripts.loads",
    ),
}
_FOR_MANY_SITES = {
    "Telling apart only shared domains": (
        "scripts.numbered_pairs",
        "if(count(*) OVER (PARTITION BY domain) > 1, min(layout) OVER (PARTITION BY domain), NULL)",
        "domain",
        "scripts.numbered_pairs",
    ),
}

_SETS = "SELECT rare || range || chr(10) AS rare FROM name_sets, range(200) WHERE kind = 'file'"
_LINKS = "SELECT source || range AS source, target || range AS target FROM links, range(30)"
_IN_LINKS = "SELECT count(source) FROM {} WHERE target = '0-site.com7'"  # the most linked, in one copy
# The rows to store and a query on them, with the trick and without.
_STORED = {
    "Rare names in one string": [
        (_SETS, "SELECT count(*) FROM {} WHERE contains(rare, chr(10) || 'wow.js' || chr(10))"),
        (
            f"SELECT string_split(trim(rare, chr(10)), chr(10)) AS rare FROM ({_SETS})",
            "SELECT count(*) FROM {} WHERE list_contains(rare, 'wow.js')",
        ),
    ],
    "A second copy of the links, by target": [
        (f"{_LINKS} ORDER BY target", _IN_LINKS),
        (f"{_LINKS} ORDER BY source", _IN_LINKS),
    ],
}


def run(bench):
    crawl = SyntheticCrawl(read_to_page_tables(bench, bench.warcs)[0])
    crawl.write_shard(0, whole := bench.folder / "many-sites.parquet")
    pq.write_table(pq.read_table(whole).slice(0, _SITE_PAGES), first := bench.folder / "recurring-0.parquet")
    tables = [first, *(shutil.copy(first, first.with_stem(f"recurring-{n}")) for n in range(1, _RECURRENCES))]
    in_fresh_process(_compare, "large-sites", tables, _FOR_LARGE_SITES)
    in_fresh_process(_compare, "many-sites", [whole], _FOR_MANY_SITES)
    in_fresh_process(_compare_stored, "large-sites", bench.folder)


def _compare(dataset, tables, tricks):
    jobs.start_django()
    from studies import registry
    from studies.builds.engines.duckdb_engine import DuckDbEngine
    from studies.registry import definitions
    from tests.support.in_process import build_of, stored_rows

    make, seconds = DuckDbEngine._make, {}

    def timed(engine, product, *arguments, **options):
        start = time.process_time()
        rows = make(engine, product, *arguments, **options)
        seconds[product.name] = time.process_time() - start
        return rows

    def build(name, products):
        registry.sql_products = lambda: products
        definitions.cache_clear()
        jobs.build_index(name, tables)
        return dict(seconds), {
            name: rows for name, rows in stored_rows(build_of(name)).items() if name not in _BY_LAYOUT
        }

    DuckDbEngine._make, as_written = timed, registry.sql_products()
    build(f"{dataset}-warm-up", as_written)
    ours, rows = build(dataset, as_written)
    report.heading(f"Tricks in a build of {dataset.replace('-', ' ')}: CPU seconds, against the plain way")
    for number, (label, (names, trick, plain, affected)) in enumerate(tricks.items()):
        changed = [
            replace(one, sql=one.sql.replace(trick, plain)) if one.name in names.split() else one for one in as_written
        ]
        theirs, plain_rows = build(f"{dataset}-plain-{number}", changed)
        assert (changed != as_written, plain_rows == rows) == (True, True), label
        _report(
            label,
            *(
                sum(time for name, time in one.items() if name.startswith(tuple(affected.split())))
                for one in (ours, theirs)
            ),
        )


def _compare_stored(dataset, folder):
    jobs.start_django()
    from tests.support.in_process import build_of

    with duckdb.connect() as connection:
        connection.execute("SET enable_progress_bar = false")
        products = build_of(dataset).products
        products.define(connection, products.queries)
        _compare_queries(connection, folder)


def _compare_queries(connection, folder):
    """On enough copies of the stored rows to time them."""

    def seconds(rows, query):
        connection.execute(f"COPY ({rows}) TO '{folder}/rows.parquet' (COMPRESSION zstd)")
        start = time.process_time()
        for _ in range(_TURNS):
            answer = connection.sql(query.format(f"'{folder}/rows.parquet'")).fetchall()
        return (time.process_time() - start) / _TURNS, answer

    report.heading("Tricks in what is stored: CPU seconds, against the plain way")
    for label, ways in _STORED.items():
        (ours, answer), (plain, plain_answer) = (seconds(*way) for way in ways)
        assert answer == plain_answer, label
        _report(label, ours, plain)


def _report(label, ours, plain):
    report.at_least(label, f"{ours:.2f} against {plain:.2f}", plain / ours, 1.2)
