"""What a figure was counted from, in words."""

from collections.abc import Sequence
from typing import NamedTuple

from django.utils.text import capfirst

from ingest.formats.dates import describe_span, first_day
from ingest.recipes.dates import month_of_crawls
from studies.builds.needs import HAS_LINKS, HAS_PAGES
from studies.builds.reader import OpenBuild
from studies.folders import declared
from studies.tables.formatting import counted, sentences


class Publication(NamedTuple):
    credit: str
    url: str
    date: str


def describe_size(build: OpenBuild) -> str:
    if contents := sentences(*(study.contents(build) for study in declared("study"))):
        return contents
    if not build.has(HAS_LINKS):
        return counted(build.facts["pairs"], "imported pair")
    if not build.has(HAS_PAGES):
        size = (
            f"{counted(build.facts['hosts'], 'host')} and {counted(build.facts['host_links'], 'link')} across domains"
        )
        return f"{size}, but not the whole graph: {lack}" if (lack := graph_shortfall(build)) else size
    pages, provenance = counted(build.facts["pages"], "page"), build.manifest.provenance
    if provenance.sites or provenance.slice:
        return f"{pages} on {counted(build.facts['crawled_domains'], 'domain')}"
    return f"{pages} in {counted(provenance.files, 'file')}"


def graph_shortfall(build: OpenBuild) -> str:
    """Only its stated size shows that a list of parts ends too soon."""
    stated, read = build.manifest.provenance.stated_edges or 0, build.facts.get("edges", 0)
    return f"its files hold {read:,} of the {stated:,} edges that Common Crawl states" if read < stated else ""


def describe_dates(build: OpenBuild) -> str:
    """Empty if it has none."""
    origin = build.manifest.provenance
    if origin.captured_from and origin.captured_until:
        return f"captured {describe_span(origin.captured_from, origin.captured_until)}"
    return f"dated {origin.date}" if origin.date else ""


def describe_contents(build: OpenBuild) -> str:
    return ", ".join(filter(None, [describe_size(build), describe_dates(build)]))


def title_among(build: OpenBuild, others: Sequence[OpenBuild]) -> str:
    return build.title + _told_apart(build, others)


def quoted_title(build: OpenBuild, among: Sequence[OpenBuild] = ()) -> str:
    """For a sentence, in which someone's words must not pass for ours."""
    return f"“{build.title}”{_told_apart(build, among)}" if build.about.title else build.name


def _told_apart(build: OpenBuild, others: Sequence[OpenBuild]) -> str:
    """Its name, to follow its title if another of these datasets could be taken for it."""
    is_shared = any(one.name != build.name and one.title.casefold() == build.title.casefold() for one in others)
    return f" ({build.name})" if is_shared and build.about.title else ""


def describe_version(build: OpenBuild) -> str:
    return f"version {build.version}" if build.version else "provisional: it is still being read"


def describe_data(build: OpenBuild) -> str:
    origin = build.manifest.provenance
    stated = f"{describe_contents(build)}. Data: {origin.source}."
    return sentences(stated, describe_caveats(build), origin.missing_originals or "")


def describe_source(build: OpenBuild, among: Sequence[OpenBuild] = ()) -> str:
    return f"Crawl Atlas dataset {quoted_title(build, among)} ({describe_version(build)}), {describe_data(build)}"


def crawl_of_directory(build: OpenBuild) -> str:
    """Empty unless its language directory is from Common Crawl's index, which alone has its name for a key."""
    name = build.manifest.provenance.directory
    return name if name and name == build.manifest.directory_key else ""


def describe_caveats(build: OpenBuild) -> str:
    return sentences(*(study.caveat(build) for study in declared("study")))


def publication_of(build: OpenBuild) -> Publication | None:
    return next(filter(None, (study.publication(build) for study in declared("study"))), None)


def date_of(build: OpenBuild) -> str | None:
    """A build that states none may still show its time by its publication, or by its crawls."""
    origin = build.manifest.provenance
    if origin.date:
        return origin.date
    return published.date if (published := publication_of(build)) else month_of_crawls(origin.source)


def dated(build: OpenBuild, clause: str) -> str:
    """The sentence "In March 2024, …". The clause must not start with a name, which may need its small letter."""
    origin = build.manifest.provenance
    first, last = origin.captured_from or date_of(build), origin.captured_until or date_of(build)
    return f"{_when(first, last)}, {clause}." if first and last else f"{capfirst(clause)}."


def _when(first: str, last: str) -> str:
    start, end = first_day(first), first_day(last)
    if start.year != end.year:
        return f"From {start.year} to {end.year}"
    if "-" not in first or end.month > start.month + 1:
        return f"In {end.year}"
    return f"In {end:%B %Y}" if start.month == end.month else f"In {start:%B} and {end:%B %Y}"


def list_version(build: OpenBuild, name: str) -> str:
    """To follow the mention of one of its rules, lists or models. Empty if it states none."""
    version = build.manifest.provenance.lists.get(name)
    return f" (version {version})" if version else ""
