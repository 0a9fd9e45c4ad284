"""What the graph of domains is, and how its growth was studied, for a paper."""

from studies.builds.needs import HAS_PAGES
from studies.builds.reader import OpenBuild
from studies.crawl.web_ranks import describe_ranks
from studies.graph.needs import HAS_RANKS
from studies.graph.scaling.basis import MeasuredRun, finished_studies
from studies.tables.formatting import counted, sentences


def describe_graph(build: OpenBuild) -> str:
    if not build.has(HAS_PAGES):
        return ""
    leading = next(finished_studies(build), None)
    return sentences(
        "The graph of domains holds those that were read or linked to, and the links out of the latter are unknown.",
        "PageRank has a damping factor of 0.85."
        if build.has(HAS_RANKS)
        else "PageRank and ranks were not measured, since they would tell only which domains were read.",
        *describe_ranks(build),
        describe_design(leading) if leading else "",
    )


def describe_design(measured: MeasuredRun) -> str:
    run = measured.run
    samples = "nested random samples" if len(run.sizes) > 1 else "random samples" if run.repeats > 1 else "a sample"
    return (
        f"Scaling study {measured.found.number} measured the graph of {run.level}s in {samples} of "
        f"{measured.sizes_in_words}, with {counted(run.repeats, 'repeat')} and the seed {run.seed}."
    )
