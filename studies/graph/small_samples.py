"""When a sample is too small for its bow-tie or its PageRank to mean much."""

from collections.abc import Mapping, Sequence
from typing import Any

from studies.tables.declaration import Row
from studies.tables.formatting import counted, number

# The largest strong component of Common Crawl's web graph cc-main-2020-feb-mar-may, in percent of its vertices.
REAL_CORE_SHARES = {"domain": 39.4, "host": 5.1}
# A rank that rests on fewer linking sites is an accident of which pages were drawn.
FEW_LINKERS = 5


def doubt_bow_tie(core_share: float, level: str, files: int) -> str:
    real = REAL_CORE_SHARES[level]
    if core_share >= real / 2:
        return ""
    return (
        f"This sample is too small for its bow-tie to stand for the web's: at {counted(files, 'file')} the core holds "
        f"{number(core_share)}% of the {level}s, against {real}% in Common Crawl's whole graph of early 2020."
    )


def has_few_linkers(site: Mapping[str, Any]) -> bool:
    return bool(site["in_degree"] < FEW_LINKERS)


def doubt_pagerank(leaders: Sequence[Row]) -> str:
    """`leaders` are the top sites in order, each with its `site`, `rank` and `in_degree`."""
    if not (thin := [site for site in leaders if has_few_linkers(site)]):
        return ""
    return (
        f"This sample is too small for PageRank to mean much: {len(thin)} of the top {len(leaders)} "
        f"{'has' if len(thin) == 1 else 'have'} links from fewer than {FEW_LINKERS} sites, and {thin[0]['site']} is "
        f"number {thin[0]['rank']} with {counted(thin[0]['in_degree'], 'linking site')}."
    )
