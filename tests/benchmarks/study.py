"""A scaling study of a synthetic crawl. Only what a study reads is generated and built, which saves an hour."""

from tests.benchmarks import jobs, report
from tests.benchmarks.measuring import in_fresh_process
from tests.benchmarks.reading import read_to_page_tables
from tests.benchmarks.synthetic_crawl import FULL_SHARDS, SyntheticCrawl

_REDUCED_SHARDS = 4
_MEMORY_MB = 6000


def run(bench):
    crawl = SyntheticCrawl(read_to_page_tables(bench, bench.warcs)[0])
    files = FULL_SHARDS if bench.full else _REDUCED_SHARDS
    tables = [bench.folder / f"links-{number:03}.parquet" for number in range(files)]
    for number, table in enumerate(tables):
        crawl.write_shard(number, table, with_scripts=False)
    _, facts = in_fresh_process(jobs.build_index, "links", tables, True)

    report.heading(f"Study: {files} files, {facts['hosts']:,} hosts, {facts['host_links']:,} host links")
    cost = in_fresh_process(jobs.run_study, "links", "host")
    report.at_most("Study of hosts", f"{cost.cpu:,.1f} CPU-s", cost.megabytes, _MEMORY_MB, " MB")
