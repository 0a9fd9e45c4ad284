"""What the counts of scripts miss."""

from django.utils.text import capfirst

from studies.builds.needs import page_fact
from studies.builds.reader import OpenBuild
from studies.scripts.needs import HAS_GENERATORS, HAS_IMPLIED, HAS_LOADS, HAS_MARKUP
from studies.scripts.tables.chosen_pages import PageChoice
from studies.tables.basis import Basis
from studies.tables.formatting import counted, listed, sentences
from studies.tables.parameters import Parameters

LOWER_BOUNDS = "Lower bounds from static HTML: bundled scripts, and those that other scripts load, are not seen."
ONLY_SOURCES = "This counts script tags alone. The libraries also count deferred scripts and inline code."


def describe_whole(build: OpenBuild, parameters: Parameters) -> str:
    choice = parameters if isinstance(parameters, PageChoice) else PageChoice()
    pages, domains = choice.totals(build)
    return f"{choice.describe(counted(pages, 'page'))} on {counted(domains, 'domain')}"


def script_caveats(basis: Basis, parameters: Parameters) -> list[str]:
    build = basis.build
    return [
        f"Lower bounds from static HTML, out of {describe_whole(build, parameters)}: bundled scripts, and those that "
        "other scripts load, are not seen.",
        *gaps(build),
    ]


def tag_caveats(basis: Basis, parameters: Parameters) -> list[str]:
    """For the tables of files, URLs and protocols."""
    return [*script_caveats(basis, parameters), *([ONLY_SOURCES] if basis.build.has(HAS_LOADS) else [])]


def gaps(build: OpenBuild) -> list[str]:
    if not build.has(HAS_MARKUP):
        markup = "Of markup, they show one generator tag of each page." * build.has(HAS_GENERATORS)
        missing = "WAT files show script tags only, so what deferred scripts and inline code load is missing."
        return [sentences(missing, markup)]
    if not build.has(HAS_LOADS):
        return ["This version counts script tags only."]
    facts = {"deferred": "deferred scripts"}
    if build.has(HAS_IMPLIED):
        facts |= {"imported": "modules", "markers": "frameworks' markers"}
    said = ["This version counts no markup, and no library that another implies."] * (not build.has(HAS_IMPLIED))
    if unread := [words for fact, words in facts.items() if not build.has(page_fact(fact))]:
        missing = capfirst(listed(unread))
        said.append(f"{missing} are missing from the files that an older version read, until they are reread.")
    return said
