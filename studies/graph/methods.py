"""What the graph of domains is, for a paper. A scaling study states its own sizes and seed."""

from studies.builds.needs import HAS_PAGES
from studies.builds.reader import OpenBuild
from studies.graph.needs import HAS_RANKS


def describe_graph(build: OpenBuild) -> str:
    if not build.has(HAS_PAGES):
        return ""
    graph = "The graph of domains holds those that were read or linked to, and the links out of the latter are unknown."
    if build.has(HAS_RANKS):
        return f"{graph} PageRank has a damping factor of 0.85."
    return f"{graph} PageRank and ranks were not measured, since they would tell only which domains were read."
