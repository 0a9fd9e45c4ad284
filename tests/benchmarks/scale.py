"""The index build, a study and the site, on a synthetic crawl and on a tenth of it."""

from concurrent.futures import ThreadPoolExecutor

from tests.benchmarks import jobs, report, visits
from tests.benchmarks.measuring import in_fresh_process
from tests.benchmarks.reading import read_to_page_tables
from tests.benchmarks.synthetic_crawl import FULL_SHARDS, SyntheticCrawl

_REDUCED_SHARDS = 10
_MEMORY_MB = 6000
_TEN_FILES_SECONDS = 49.5  # on the machine of docs/performance.md


def run(bench):
    real_tables, reading_seconds = read_to_page_tables(bench, bench.warcs)
    tables = synthetic_tables(bench, real_tables)
    datasets = {"real": real_tables, "tenth": tables[: len(tables) // 10], "whole": tables}
    builds, studies = {}, {}
    for name, page_tables in datasets.items():
        builds[name], facts = in_fresh_process(jobs.build_index, name, page_tables)
        sizes = ", ".join(f"{facts[fact]:,} {fact}" for fact in ("pages", "hosts", "host_links"))
        report.heading(f"Scale, {name}: {len(page_tables)} files, {sizes.replace('_', ' ')}")
        report.at_most("Index build", _described(builds[name]), builds[name].megabytes, _MEMORY_MB, " MB")
        reading = reading_seconds * facts["pages"]
        figures = f"{builds[name].cpu:,.1f} against {reading:,.0f} CPU-s"
        report.note("Index build, against reading those pages", f"{figures:<36}{builds[name].cpu / reading:.0%}")
        if name != "real" and len(page_tables) >= _REDUCED_SHARDS:
            for_ten = 10 * builds[name].cpu / len(page_tables)
            report.at_most("Index build, for every ten files", "", for_ten, _TEN_FILES_SECONDS, " CPU-s")
        studies[name] = in_fresh_process(jobs.run_study, name, "host")
        report.at_most("Study of hosts", _described(studies[name]), studies[name].megabytes, _MEMORY_MB, " MB")

    report.heading("Ten times the data: CPU seconds")
    for label, costs in (("Index build", builds), ("Study of hosts", studies)):
        whole, tenth = costs["whole"].cpu, costs["tenth"].cpu
        report.at_most(label, f"{whole:,.1f} against {tenth:,.1f}", whole / tenth, 12)

    in_fresh_process(visits.compare_latency, "whole", "real")
    for name in ("real", "whole"):
        in_fresh_process(visits.time_interfaces, name)
    in_fresh_process(visits.time_groups_and_moves, "whole", "tenth")
    in_fresh_process(visits.compare_search, "whole", bench.folder)


def synthetic_tables(bench, real_tables):
    files = bench.files or (FULL_SHARDS if bench.full else _REDUCED_SHARDS)
    tables = [bench.folder / f"{number:03}.parquet" for number in range(files)]
    with ThreadPoolExecutor(2) as writers:
        list(writers.map(SyntheticCrawl(real_tables).write_shard, range(len(tables)), tables))
    return tables


def _described(cost):
    return f"{cost.cpu:,.1f} CPU-s, {cost.wall:,.1f} s wall"
