"""How many of a dataset's links the language pairs rest on. Pinned exports hold these sentences."""

from studies.index.manifest import Need
from studies.index.versions import Index
from studies.tables.basis import Basis
from studies.tables.formatting import percent
from studies.tables.parameters import Parameters


def coverage_caveat(index: Index) -> str:
    if not index.has(Need.LINKS):
        return "Coverage: not in this data. The counts were imported, so the pages behind them cannot be checked."
    if not (links := index.facts["host_links"]):
        return f"Coverage: the {'sample' if index.has(Need.PAGES) else 'graph'} has no links between domains."
    known, mixed = (percent(100 * index.facts[fact] / links) for fact in ("links_to_known", "links_to_mixed"))
    return f"Coverage: {known} of host pairs lead to a host of known language; {mixed} lead to multilingual hosts."


def coverage_caveats(basis: Basis, _: Parameters) -> list[str]:
    return [coverage_caveat(basis.index)]
