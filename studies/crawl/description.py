"""What a figure was counted from, in words."""

from studies.index.manifest import Need
from studies.index.versions import Index
from studies.tables.formatting import counted


def describe_size(index: Index) -> str:
    if not index.has(Need.LINKS):
        return counted(index.facts["pairs"], "imported pair")
    if not index.has(Need.PAGES):
        size = (
            f"{counted(index.facts['hosts'], 'host')} and {counted(index.facts['host_links'], 'link')} across domains"
        )
        return f"{size}, but not the whole graph: {lack}" if (lack := graph_shortfall(index)) else size
    return f"{counted(index.facts['pages'], 'page')} in {counted(index.manifest.provenance.files, 'file')}"


def graph_shortfall(index: Index) -> str:
    """Only its stated size shows that a list of parts ends too soon."""
    stated, read = index.manifest.provenance.stated_edges or 0, index.facts.get("edges", 0)
    return f"its files hold {read:,} of the {stated:,} edges that Common Crawl states" if read < stated else ""


def describe_source(index: Index) -> str:
    version = f"version {index.version}" if index.version else "provisional: it is still being read"
    source = index.manifest.provenance.source
    return f"Crawl Atlas dataset {index.dataset} ({version}), {describe_size(index)}. Data: {source}."
