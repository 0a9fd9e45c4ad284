"""What a figure was counted from, in words."""

from studies.index.manifest import Need
from studies.index.versions import Index
from studies.tables.formatting import counted


def describe_size(index: Index) -> str:
    if not index.has(Need.PAGES):
        return counted(index.facts["pairs"], "imported pair")
    return f"{counted(index.facts['pages'], 'page')} in {counted(index.manifest.provenance.files, 'file')}"


def describe_source(index: Index) -> str:
    version = f"version {index.version}" if index.version else "provisional: it is still being read"
    source = index.manifest.provenance.source
    return f"Crawl Atlas dataset {index.dataset} ({version}), {describe_size(index)}. Data: {source}."
