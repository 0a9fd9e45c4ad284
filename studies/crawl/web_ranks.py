"""Common Crawl's ranks, as the tables and pages of several studies show them."""

from studies.builds.reader import OpenBuild
from studies.crawl.needs import HAS_WEB_RANKS
from studies.tables.declaration import Column, Unit


def rank_column(name: str, label: str = "") -> Column:
    description = (
        "The domain's place in Common Crawl's graph of the whole web by harmonic centrality: by how short the paths of "
        "links to it are from all other domains. Only the top million have one, and no site below a domain has."
    )
    return Column(name, Unit.COUNT, description, HAS_WEB_RANKS, blank="none", label=label)


def is_of_the_best_ranked(build: OpenBuild) -> bool:
    """Whether its sites, or its parent's, were chosen by their ranks. A graph's request names a release too."""
    manifest = build.manifest
    steps = (*manifest.lineage, manifest.request)
    return bool(manifest.provenance.sites) and any(step.values.get("release") for step in steps)


def describe_ranks(build: OpenBuild) -> list[str]:
    """As a caveat, if it has any."""
    if not (build.exists and (ranking := build.manifest.ranking)):
        return []
    release = build.manifest.provenance.ranks
    return [f"Ranks in the whole web are those of the top {ranking.held:,} in Common Crawl's domain graph {release}."]


def describe_rank(build: OpenBuild, rank: int | None) -> str:
    """Of a domain."""
    if not (ranking := build.manifest.ranking):
        return ""
    graph = f"Common Crawl's graph of the whole web ({build.manifest.provenance.ranks})"
    if rank is None:
        return f"In {graph}, it is not among the top {ranking.held:,} by harmonic centrality."
    among = f" of {size[0]:,} domains" if (size := ranking.sizes.get("domain")) else ""
    return f"In {graph}, it is number {rank:,}{among} by harmonic centrality."
