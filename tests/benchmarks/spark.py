"""A build on Spark at two sizes, PageRank's memory at three, and what follows for a whole crawl."""

import os
import tracemalloc

import numpy as np
import psutil
import pyarrow as pa
import pyarrow.parquet as pq

from tests.benchmarks import jobs, report
from tests.benchmarks.measuring import in_fresh_process, measured
from tests.benchmarks.reading import read_to_page_tables
from tests.benchmarks.synthetic_crawl import PAGES_PER_SHARD, SyntheticCrawl

_CRAWL_PAGES = 2_500_000_000  # in 100,000 files
_CRAWL_DOMAINS, _CRAWL_LINKS, _PAGERANK_MB = 120_000_000, 4_000_000_000, 16_000
_BLOCK_LINKS = 100_000


def run(bench):
    jobs.start_django()
    from tests.support.spark import Spark

    _pagerank(bench)
    crawl = SyntheticCrawl(read_to_page_tables(bench, bench.warcs)[0])
    tables = [bench.folder / f"spark-{number}.parquet" for number in range(10)]
    for number, table in enumerate(tables):
        crawl.write_shard(number, table)
        if not bench.full:
            pq.write_table(pq.read_table(table).slice(0, PAGES_PER_SHARD // 10), table)

    (folder := bench.folder / "spark").mkdir()
    spark = Spark(folder, options={}, executor_mb=4096)
    os.environ["ATLAS_SPARK_URL"] = spark.url
    try:
        _build(spark, "warm-up", tables[:1])  # the JVMs compile as they go
        small, large = _build(spark, "spark-tenth", tables[:1]), _build(spark, "spark-whole", tables)
    finally:
        del os.environ["ATLAS_SPARK_URL"]
        spark.kill()

    pages, cpu, shuffled = large - small
    report.heading("Projected to 100,000 files, at what each further page cost")
    report.note("CPU hours", f"{cpu / pages * _CRAWL_PAGES / 3600:,.0f}")
    report.note("Shuffle, TB", f"{shuffled / pages * _CRAWL_PAGES / 1e12:,.1f}")


def _build(spark, name, tables):
    """Its pages, the CPU seconds of the worker and all of Spark, and the bytes that it shuffled."""

    def totals():
        processes = [spark.process, *spark.process.children(recursive=True)]
        cpu = sum(sum(process.cpu_times()[:4]) for process in processes if process.status() != psutil.STATUS_ZOMBIE)
        return np.array([cpu, sum(executor["totalShuffleWrite"] for executor in spark.status("allexecutors"))])

    before = totals()
    cost, facts = in_fresh_process(jobs.build_index, name, tables)
    cpu, shuffled = totals() - before + [cost.cpu, 0]
    report.heading(f"Spark with two executors of one core, {name}: {facts['pages']:,} pages")
    report.note("Time", f"{cpu:,.0f} CPU-s, {cost.wall:,.0f} s wall")
    report.note("Shuffle", f"{shuffled / 1e6:,.0f} MB")
    report.note("The worker's peak memory", f"{cost.megabytes:,.0f} MB")
    return np.array([facts["pages"], cpu, shuffled])


def _pagerank(bench):
    report.heading("PageRank and ranks, where every domain has out-links: peak MB of arrays")
    domains, links = 1_000_000, 4_000_000
    sizes = [(domains, links), (4 * domains, links), (domains, 8 * links)]
    costs = [in_fresh_process(_rank_domains, *size, bench.folder) for size in sizes]
    for (domain_count, link_count), (peak, cpu) in zip(sizes, costs, strict=True):
        report.note(f"{domain_count:,} domains, {link_count:,} links", f"{peak / 1e6:,.0f} MB, {cpu:.1f} CPU-s")
    base, more_domains, more_links = (peak for peak, _ in costs)
    each_domain, each_link = (more_domains - base) / (3 * domains), max(0, more_links - base) / (7 * links)
    projected = (base + each_domain * _CRAWL_DOMAINS + each_link * _CRAWL_LINKS) / 1e6
    figures = f"{each_domain:.0f} B a domain, {each_link:.2f} B a link"
    report.at_most("120 million domains, 4 billion links", figures, projected, _PAGERANK_MB, " MB")


def _rank_domains(domains, links, folder):
    from studies.graph.products import domain_ranks

    def batches():
        random = np.random.default_rng(0)
        for first in range(0, links, _BLOCK_LINKS):
            sources = np.arange(first, first + _BLOCK_LINKS) * domains // links
            targets = domains * random.random(_BLOCK_LINKS) ** 4
            yield pa.record_batch({"source_id": sources.astype(np.int32), "target_id": targets.astype(np.int32)})

    totals = [pa.record_batch({"domains": [domains]})]
    tracemalloc.start()  # NumPy reports its arrays to it
    with measured() as cost:
        assert sum(map(len, domain_ranks({}, folder, totals, batches()))) == domains
    return tracemalloc.get_traced_memory()[1], cost.cpu
