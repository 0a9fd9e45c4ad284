"""The memory of a worker together with its parser, over several long shards."""

from tests.benchmarks import jobs, report
from tests.benchmarks.long_archives import linked_copies, write_long_archive
from tests.benchmarks.measuring import in_fresh_process


def run(bench):
    megabytes = 1000 if bench.full else 50
    report.heading(f"Worker memory: three WARC files of {megabytes:,} MB")
    archive = write_long_archive(bench.warcs, bench.folder / "memory.warc.gz", megabytes)
    costs, held = zip(*in_fresh_process(jobs.read_shards, "memory", linked_copies(archive, 3)), strict=True)
    peaks = [cost.megabytes for cost in costs]
    report.at_most("Peak in each file", _listed(peaks), max(peaks), 500, " MB")
    report.at_most("Held after each, and the last file's growth", _listed(held), held[-1] / held[-2], 1.05)
    report.note("CPU seconds for each", _listed(cost.cpu for cost in costs))


def _listed(figures):
    return ", ".join(f"{figure:.0f}" for figure in figures)
