"""What the counts of scripts miss."""

from studies.builds.manifest import Need, PageFact
from studies.scripts.tables.chosen_pages import PageChoice, counts_loads
from studies.tables.basis import Basis
from studies.tables.formatting import counted
from studies.tables.parameters import Parameters
from studies.versions.access import Index

LOWER_BOUNDS = "Lower bounds from static HTML: bundled scripts, and those that other scripts load, are not seen."
ONLY_SOURCES = "This counts script tags alone. The libraries also count deferred scripts and inline code."


def describe_whole(index: Index, parameters: Parameters) -> str:
    choice = parameters if isinstance(parameters, PageChoice) else PageChoice()
    pages, domains = choice.totals(index)
    return f"{choice.describe(counted(pages, 'page'))} on {counted(domains, 'domain')}"


def script_caveats(basis: Basis, parameters: Parameters) -> list[str]:
    index = basis.index
    unseen = (
        "bundled scripts, and those that other scripts load," if counts_loads(index) else "bundled and injected scripts"
    )
    return [
        f"Lower bounds from static HTML, out of {describe_whole(index, parameters)}: {unseen} are not seen.",
        *gaps(index),
    ]


def tag_caveats(basis: Basis, parameters: Parameters) -> list[str]:
    """For the tables of files, URLs and protocols."""
    return [*script_caveats(basis, parameters), *([ONLY_SOURCES] if basis.index.has(Need.LOADS) else [])]


def gaps(index: Index) -> list[str]:
    if not counts_loads(index):
        return []
    if not index.has(Need.LOADS):
        return ["WAT files show script tags only, so what deferred scripts and inline code load is missing."]
    if not index.has(PageFact("deferred")):
        return ["Deferred scripts are missing from the files that an older version read, until they are reread."]
    return []
