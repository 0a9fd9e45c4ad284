"""What a figure was counted from, in words."""

from studies.index.gathering import SITE_STATES
from studies.index.manifest import Need
from studies.index.versions import Index
from studies.tables.declaration import Query
from studies.tables.formatting import counted
from studies.tables.reading import fetch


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


def describe_source(index: Index) -> str:
    version = f"version {index.version}" if index.version else "provisional: it is still being read"
    source = index.manifest.provenance.source
    return f"Crawl Atlas dataset {index.dataset} ({version}), {describe_size(index)}. Data: {source}."
