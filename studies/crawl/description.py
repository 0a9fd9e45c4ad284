"""What a figure was counted from, in words."""

from collections import Counter

from ingest.formats.dates import describe_span
from studies.builds.manifest import Need, PageFact
from studies.crawl.type_names import BY_MODEL
from studies.tables.declaration import Query
from studies.tables.formatting import counted, sentences
from studies.tables.reading import fetch
from studies.versions.access import Index
from studies.versions.recipes import SITE_STATES

_MANY_REPEATS = 0.05  # of the URLs


def describe_size(index: Index) -> str:
    if not index.has(Need.LINKS):
        return counted(index.facts["pairs"], "imported pair")
    if not index.has(Need.PAGES):
        size = (
            f"{counted(index.facts['hosts'], 'host')} and {counted(index.facts['host_links'], 'link')} across domains"
        )
        return f"{size}, but not the whole graph: {lack}" if (lack := graph_shortfall(index)) else size
    pages, provenance = counted(index.facts["pages"], "page"), index.manifest.provenance
    if provenance.sites or provenance.slice:
        return f"{pages} on {counted(index.facts['crawled_domains'], 'domain')}"
    return f"{pages} in {counted(provenance.files, 'file')}"


def describe_selection(index: Index) -> str:
    rows = fetch(index, Query("SELECT state, count(*) AS domains FROM selection GROUP BY state"))
    domains = {row["state"]: row["domains"] for row in rows}
    states = ", ".join(f"{domains[state]:,} {state}" for state in SITE_STATES if state in domains)
    return f"{counted(sum(domains.values()), 'domain')}: {states.replace('no matching', 'with no matching')}."


def graph_shortfall(index: Index) -> str:
    """Only its stated size shows that a list of parts ends too soon."""
    stated, read = index.manifest.provenance.stated_edges or 0, index.facts.get("edges", 0)
    return f"its files hold {read:,} of the {stated:,} edges that Common Crawl states" if read < stated else ""


def describe_dates(index: Index) -> str:
    """Empty if it has none."""
    origin = index.manifest.provenance
    if origin.captured_from and origin.captured_until:
        return f"captured {describe_span(origin.captured_from, origin.captured_until)}"
    return f"dated {origin.date}" if origin.date else ""


def describe_contents(index: Index) -> str:
    return ", ".join(filter(None, [describe_size(index), describe_dates(index)]))


def describe_source(index: Index) -> str:
    version = f"version {index.version}" if index.version else "provisional: it is still being read"
    origin = index.manifest.provenance
    stated = f"Crawl Atlas dataset {index.dataset} ({version}), {describe_contents(index)}. Data: {origin.source}."
    return sentences(stated, describe_types(index), origin.missing_originals or "")


def describe_types(index: Index) -> str:
    """Empty unless it is a slice by a type that no suffix gives."""
    chosen = index.manifest.chosen_type
    return f"The type {chosen} is a model's estimate, and wrong for some sites." if chosen in BY_MODEL else ""


def why_no_dates(index: Index) -> str:
    if not index.has(Need.LINKS):
        return f"not stated. `crawl-atlas import_pairs {index.dataset} FILE --date DATE` states it."
    if not index.has(Need.PAGES) or index.has(PageFact("captured")):
        return "not in this data: its files state none."
    if index.dataset.is_slice:
        return "not in this data. Reread its parent, and then reindex it."
    return f"not in this data. `crawl-atlas reread {index.dataset}` reads its files again, with their dates."


def why_no_pages(index: Index) -> str:
    """Empty if it has some, or is of a kind that has none."""
    if not index.has(Need.PAGES) or index.facts["pages"]:
        return ""
    skipped = Counter(index.manifest.skipped)
    reasons = ", ".join(
        f"{reason} ({count:,})" for reason, count in sorted(skipped.items(), key=lambda one: (-one[1], one[0]))
    )
    return f"{index.dataset} has no page. " + (
        f"Every record was skipped: {reasons}." if reasons else "No record was read."
    )


def describe_repeats(index: Index) -> str:
    """Empty unless they are many."""
    urls, repeated = index.facts.get("urls", 0), index.facts.get("repeated_urls", 0)
    if not repeated or repeated < _MANY_REPEATS * urls:
        return ""
    return (
        f"{repeated:,} of its {counted(urls, 'URL')} {'was' if repeated == 1 else 'were'} captured more than once, and "
        f"every capture counts as a page. `crawl-atlas slice NAME {index.dataset} --latest` keeps the last of each."
    )
