"""A domain graph from download to a domain's page, against only parsing its files, and against DuckDB scanning them."""

import os
import re
import shutil
import statistics
import threading
from contextlib import closing, suppress

import duckdb
import pyarrow as pa
from isal import igzip
from pyarrow import csv

from tests.benchmarks import jobs, report
from tests.benchmarks.measuring import in_fresh_process, measured
from tests.benchmarks.synthetic_domains import SyntheticDomains
from tests.support.stand_in import StandIn

_FULL, _REDUCED = (120_000_000, 2_010_000_000), (3_600_000, 60_000_000)
_MEMORY_MB = 6000
_NAME = "domain-graph"
_COLUMNS = {
    "vertices": {"id": "int32", "name": "string", "hosts": "int32"},
    "edges": {"source": "int32", "target": "int32"},
    "ranks": {"rank": "int32", "a": "double", "b": "int32", "c": "double", "name": "string", "hosts": "int32"},
}


def run(bench):
    graph = SyntheticDomains(bench.folder / "domains", *(_FULL if bench.full else _REDUCED))
    graph.write()
    measure(graph, bench.folder / "home")


def measure(graph, home):
    """It deletes the graph's files once they are downloaded."""
    download = sum(graph.file(kind).stat().st_size for kind in _COLUMNS)
    report.heading(f"Domain graph: {graph.domains:,} domains in {download / 1e9:.2f} GB")
    floor, scan = in_fresh_process(_parsing_seconds, graph), in_fresh_process(_scan, graph)
    report.note("Only parsing its files", f"{floor:,.1f} CPU-s")
    report.note("DuckDB scanning them for one domain", f"{scan.cpu:,.1f} CPU-s, {scan.wall:,.1f} s wall")
    with closing(StandIn()) as server:
        server.files["graphinfo.json"] = (graph.folder / "graphinfo.json").read_bytes()
        server.outage = lambda handler: _send_range(handler, graph.folder)
        os.environ |= {"ATLAS_CC_URL": server.url, "ATLAS_REQUEST_INTERVAL": "0"}
        fetching = in_fresh_process(_download)
    report.note("Downloading", f"{fetching.cpu:,.1f} CPU-s, {fetching.megabytes:,.0f} MB")
    shutil.rmtree(graph.folder)

    cost, disk, links, sizes = in_fresh_process(_index, home)
    report.note(f"Indexing {links:,} links", f"{cost.wall:,.0f} s wall, at most {disk / 1e9:.2f} GB of disk")
    report.at_most("Indexing, against only parsing", f"{cost.cpu:,.1f} against {floor:,.1f} CPU-s", cost.cpu / floor, 4)
    report.at_most("Peak memory", "", cost.megabytes, _MEMORY_MB, " MB")
    of_links = sum(size for name, size in sizes.items() if "links" in name)
    report.at_most("Stored for a link, both ways", f"{of_links / 1e9:.2f} GB", of_links / links, 7, " B")
    report.at_most("With the domains", f"{sum(sizes.values()) / 1e9:.2f} GB", sum(sizes.values()) / links, 7, " B")
    report_pages(scan.cpu)


def report_pages(scan_seconds):
    pages = in_fresh_process(_visit_pages)
    for label, cost in pages.items():
        report.at_most(label, f"{cost.wall:.2f} s wall", cost.cpu, 0.5, " CPU-s")
    slowest = max(cost.cpu for cost in pages.values())
    report.at_least("The slowest, against the scan", "", scan_seconds / slowest, 100)


def _send_range(handler, folder):
    """The files are too large for a stand-in to hold."""
    if handler.data is not None or not (path := folder / handler.path.lstrip("/")).is_file():
        return handler.send_file()
    start, last = map(int, re.findall(r"\d+", handler.headers["Range"]))
    size = path.stat().st_size
    handler.send_head(206, {"Content-Range": f"bytes {start}-{last}/{size}", "Content-Length": last + 1 - start})
    with path.open("rb") as file:
        return handler.connection.sendfile(file, start, last + 1 - start)


def _parsing_seconds(graph):
    with measured() as cost:
        for kind, columns in _COLUMNS.items():
            reading = csv.ReadOptions(use_threads=False, column_names=list(columns), skip_rows=int(kind == "ranks"))
            parsing = csv.ParseOptions(delimiter="\t", quote_char=False)
            with igzip.open(graph.file(kind)) as text:
                for _ in csv.open_csv(text, reading, parsing, csv.ConvertOptions(column_types=columns)):
                    pass
    return cost.cpu


def _scan(graph):
    """Who links to one domain and whom it links to, best ranked first, reading each file once."""

    def lines(kind):
        options = f"delim = '\t', quote = '', header = {kind == 'ranks'}, columns = {_COLUMNS[kind]}"
        return f"read_csv('{graph.file(kind)}', auto_detect = false, {options})"

    own = graph.domains // 2  # as if its id were known, which spares a pass over the vertices
    with measured() as cost, duckdb.connect(config={"threads": 1}) as connection:
        connection.execute(f"""
            SET enable_progress_bar = false;
            CREATE TABLE links AS SELECT source + target - {own} AS id FROM {lines("edges")}
                WHERE {own} IN (source, target);
            CREATE TABLE names AS SELECT name FROM {lines("vertices")} WHERE id IN (FROM links);
            CREATE TABLE found AS FROM {lines("ranks")} WHERE name IN (FROM names) ORDER BY rank;
        """)
    return cost


def _download():
    jobs.start_django()
    from ingest.kinds.domain_graph.request import DomainGraphRequest
    from ingest.models import Shard
    from tests.support.in_process import ask, work_on

    with measured() as cost:
        work_on(ask(_NAME, DomainGraphRequest(), public=True), [Shard])
    return cost


def _index(home):
    """Its cost, the most disk that the home took meanwhile, the links, and the size of each stored product."""
    jobs.start_django()
    from ingest import storage
    from ingest.models import Dataset
    from studies.models import Build
    from studies.registry import definitions
    from tests.support.in_process import build_of, work_on

    pa.set_cpu_count(1)
    definitions()  # a worker has its imports behind it
    disk, ended = [], threading.Event()

    def watch_disk():
        while not (disk and ended.wait(2)):
            with suppress(FileNotFoundError):
                disk.append(sum(file.stat().st_size for file in home.rglob("*")))

    threading.Thread(target=watch_disk, daemon=True).start()
    with measured() as cost:
        dataset = work_on(Dataset.objects.get(name=_NAME), [Build])
    ended.set()
    stored, size = (build := build_of(dataset)).products, storage.filesystem().size
    assert build.facts["whole_links"] == dataset.particulars["release"]["stats"]["domain"]["arcs"]
    sizes = {name: sum(size(storage.address(file)) for file in stored.files_of(name)) for name in stored.products}
    return cost, max(disk), build.facts["whole_links"], sizes


def _visit_pages():
    """Each with nothing remembered but the files' lists of blocks."""
    jobs.start_django()
    from django.core.cache import cache
    from django.test import Client

    from studies.tables.declaration import Query
    from studies.tables.reading import fetch
    from tests.support.in_process import build_of

    build, visitor = build_of(_NAME), Client(SERVER_NAME="localhost")

    def visit(path):
        cache.clear()
        with measured() as cost:
            assert visitor.get(f"/d/{_NAME}/domains/{path}").status_code == 200
        return cost

    def median_of_three(path):
        return statistics.median_low((cost.cpu, number, cost) for number in range(3) for cost in [visit(path)])[2]

    pages = {}
    for place in (0, 1000, 100_000, build.facts["whole_domains"] // 2):
        linking = f"id BETWEEN {place} AND {place + 1000} AND out_degree > 15" if place else "id = 0"
        (row,) = fetch(build, Query(f"FROM whole_domains WHERE {linking} ORDER BY id LIMIT 1"))
        for suffix in ("", "com", "de", "cy"):
            label = f"{row['in_degree']:,} in, {row['out_degree']:,} out" + f", only .{suffix}" * bool(suffix)
            pages[label] = median_of_three(f"{row['domain']}/?suffix={suffix}")
    return pages
