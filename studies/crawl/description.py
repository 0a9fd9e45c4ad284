"""What a figure was counted from, in words."""

from collections import Counter

from ingest.formats.dates import describe_span
from studies.builds.needs import HAS_LINKS, HAS_PAGES
from studies.builds.reader import OpenBuild
from studies.builds.recipe import SITE_STATES
from studies.crawl.needs import HAS_DATES
from studies.crawl.type_names import BY_MODEL
from studies.tables.declaration import Query
from studies.tables.formatting import counted, sentences
from studies.tables.reading import fetch

_MANY_REPEATS = 0.05  # of the URLs


def describe_size(build: OpenBuild) -> str:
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


def describe_selection(build: OpenBuild) -> str:
    rows = fetch(build, Query("SELECT state, count(*) AS domains FROM selection GROUP BY state"))
    domains = {row["state"]: row["domains"] for row in rows}
    states = ", ".join(f"{domains[state]:,} {state}" for state in SITE_STATES if state in domains)
    return f"{counted(sum(domains.values()), 'domain')}: {states.replace('no matching', 'with no matching')}."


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


def describe_source(build: OpenBuild) -> str:
    version = f"version {build.version}" if build.version else "provisional: it is still being read"
    origin = build.manifest.provenance
    stated = f"Crawl Atlas dataset {build.name} ({version}), {describe_contents(build)}. Data: {origin.source}."
    return sentences(stated, describe_types(build), origin.missing_originals or "")


def describe_types(build: OpenBuild) -> str:
    """Empty unless it is a slice by a type that no suffix gives."""
    chosen = build.manifest.chosen_type
    return f"The type {chosen} is a model's estimate, and wrong for some sites." if chosen in BY_MODEL else ""


def why_no_dates(build: OpenBuild) -> str:
    if not build.has(HAS_LINKS):
        return f"not stated. `crawl-atlas import_pairs {build.name} FILE --date DATE` states it."
    if not build.has(HAS_PAGES) or build.has(HAS_DATES):
        return "not in this data: its files state none."
    if build.manifest.provenance.slice:
        return "not in this data. Reread its parent, and then reindex it."
    return f"not in this data. `crawl-atlas reread {build.name}` reads its files again, with their dates."


def why_no_pages(build: OpenBuild) -> str:
    """Empty if it has some, or is of a kind that has none."""
    if not build.has(HAS_PAGES) or build.facts["pages"]:
        return ""
    skipped = Counter(build.manifest.skipped)
    reasons = ", ".join(
        f"{reason} ({count:,})" for reason, count in sorted(skipped.items(), key=lambda one: (-one[1], one[0]))
    )
    return f"{build.name} has no page. " + (
        f"Every record was skipped: {reasons}." if reasons else "No record was read."
    )


def describe_repeats(build: OpenBuild) -> str:
    """Empty unless they are many."""
    urls, repeated = build.facts.get("urls", 0), build.facts.get("repeated_urls", 0)
    if not repeated or repeated < _MANY_REPEATS * urls:
        return ""
    return (
        f"{repeated:,} of its {counted(urls, 'URL')} {'was' if repeated == 1 else 'were'} captured more than once, and "
        f"every capture counts as a page. `crawl-atlas slice NAME {build.name} --latest` keeps the last of each."
    )
