"""A web graph from download to tables, against only decompressing and parsing its files."""

import os
import threading
from contextlib import closing, suppress

import pyarrow as pa
from isal import igzip
from pyarrow import csv

from tests.benchmarks import jobs, report
from tests.benchmarks.measuring import fresh_process, in_fresh_process, measured
from tests.benchmarks.synthetic_graph import PAGES_PER_HOST, SyntheticGraph
from tests.support.stand_in import StandIn

_FULL, _REDUCED = (240_000_000, 2_400_000_000), (24_000_000, 240_000_000)
_LARGEST = {"930 million hosts": (930_000_000, 3_000_000_000), "13 billion edges": (300_000_000, 13_000_000_000)}
_MEMORY_MB = 8000
_STAGES = ("vertices", "edges", "directory", "count")


class _Folder:
    """A stand-in's files, which are too large to hold."""

    def __init__(self, folder):
        self._folder = folder

    def get(self, path):
        return file.read_bytes() if (file := self._folder / path).is_file() else None


def run(bench):
    graph = SyntheticGraph(bench.folder / "published", *(_FULL if bench.full else _REDUCED))
    graph.write()
    measure(graph, bench.folder / "home")


def measure(graph, home):
    files = {kind: sorted(graph.folder.glob(f"projects/**/{kind}/*")) for kind in ("vertices", "edges")}
    download = sum(file.stat().st_size for parts in files.values() for file in parts)
    report.heading(f"Web graph: {graph.hosts:,} hosts and {graph.edges:,} edges in {download / 1e9:.2f} GB")
    with closing(StandIn()) as server, fresh_process() as beside:
        server.files = _Folder(graph.folder)
        os.environ |= {"ATLAS_CC_URL": server.url, "ATLAS_REQUEST_INTERVAL": "0"}
        floors = {kind: beside.submit(_parsing_seconds, kind, parts) for kind, parts in files.items()}
        costs = {stage: in_fresh_process(_run_stage, stage, home) for stage in _STAGES}
        floors = {kind: seconds.result() for kind, seconds in floors.items()}

    labels = {"directory": f"Directory: {graph.hosts // 4:,} hosts of {PAGES_PER_HOST} pages", "count": "Counting"}
    for stage, (cost, disk) in costs.items():
        figures = (
            f"{cost.cpu:,.0f} CPU-s, {cost.wall:,.0f} s wall, {cost.megabytes:,.0f} MB, {disk / 1e9:.2f} GB of disk"
        )
        report.note(labels.get(stage, f"Reading the {stage}"), figures)
    report.note("Only parsing them", ", ".join(f"{kind} {seconds:,.0f} CPU-s" for kind, seconds in floors.items()))
    ours, floor = sum(costs[stage][0].cpu for stage in ("vertices", "edges", "count")), sum(floors.values())
    report.at_most("The graph, against only parsing it", f"{ours:,.0f} against {floor:,.0f}", ours / floor, 3)
    report.at_most("Peak memory of a worker", "", max(cost.megabytes for cost, _ in costs.values()), _MEMORY_MB, " MB")
    for name, (hosts, edges) in _LARGEST.items():
        growth = {"vertices": hosts / graph.hosts, "edges": edges / graph.edges}
        growth["count"] = max(growth.values())
        minutes = sum(costs[stage][0].cpu * factor for stage, factor in growth.items()) / 60
        megabytes = costs["count"][0].megabytes * growth["vertices"]
        report.note(f"Projected to {name}", f"at most {minutes:,.0f} CPU minutes and {megabytes:,.0f} MB")


def _parsing_seconds(kind, files):
    columns = {"id": pa.int32(), "other": pa.int32() if kind == "edges" else pa.string()}
    options = (
        csv.ReadOptions(use_threads=False, column_names=list(columns)),
        csv.ParseOptions(delimiter="\t", quote_char=False),
    )
    with measured() as cost:
        for file in files:
            with igzip.open(file) as text:
                for _ in csv.open_csv(text, *options, csv.ConvertOptions(column_types=columns)):
                    pass
    return cost.cpu


def _run_stage(stage, home):
    """Its cost, and the most disk that the home took meanwhile."""
    jobs.start_django()
    from ingest.models import Dataset, DirectoryPart
    from ingest.tasks import read_directory_part, read_shard
    from studies.models import Build
    from tests.support.in_process import build_of, work_on
    from tests.support.web_graphs import add_graph

    dataset = Dataset.objects.filter(name="web-graph").first() or add_graph("web-graph")
    sizes, ended = [], threading.Event()

    def watch_disk():
        while True:
            with suppress(FileNotFoundError):
                sizes.append(sum(file.stat().st_size for file in home.rglob("*")))
            if ended.wait(2):
                return

    threading.Thread(target=watch_disk, daemon=True).start()
    with measured() as cost:
        if stage == "count":
            work_on(dataset, [Build])
            assert build_of(dataset).facts["edges"] == dataset.particulars["stats"]["host"]["arcs"]
        elif stage == "directory":
            for part in DirectoryPart.objects.all():
                read_directory_part(part.pk)
        else:
            for shard in dataset.shards.filter(source__contains=f"/{stage}/"):
                read_shard(shard.pk)
    ended.set()
    return cost, max(sizes)
