"""What the data are, and what pages, hosts and links mean in them, for a paper."""

from studies.builds.needs import HAS_LINKS, HAS_PAGES, HAS_PAIRS
from studies.builds.reader import OpenBuild
from studies.tables.description import describe_contents, describe_dates, describe_size, publication_of
from studies.tables.formatting import counted, sentences


def describe_crawl(build: OpenBuild) -> str:
    if not build.has(HAS_LINKS):
        return _describe_import(build) if build.has(HAS_PAIRS) else ""
    origin = build.manifest.provenance
    names = (
        "A host is the name in an address, without a leading “www.”, and its domain is the registered name by the "
        f"ICANN part of the Public Suffix List{f' ({origin.suffix_list})' if origin.suffix_list else ''}."
    )
    if not build.has(HAS_PAGES):
        return sentences(
            f"The data are {origin.source}, with {describe_size(build)}.",
            names,
            "Only links between domains count. Pages, and all that is counted from them, were not measured.",
        )
    return sentences(
        _describe_pages(build),
        _describe_choice(build),
        "The dataset's sites and links are made up, and say nothing about the web." * origin.synthetic,
        "A page is one successful capture of an HTML document, so a URL that was captured twice counts twice.",
        _describe_losses(build),
        names,
        "A link is a hyperlink from a page to another domain.",
    )


def _describe_import(build: OpenBuild) -> str:
    published = publication_of(build)
    source = f"{published.credit} ({published.url})" if published else f"the file {build.manifest.provenance.source}"
    return (
        f"The data are counts of links between languages ({describe_contents(build)}), from {source}. "
        "Pages, hosts and domains were not measured, so the counts were taken as they came."
    )


def _describe_pages(build: OpenBuild) -> str:
    origin, facts = build.manifest.provenance, build.facts
    size = f"{counted(facts['pages'], 'page')} on {counted(facts['crawled_domains'], 'domain')}"
    is_part = origin.sites or origin.slice  # which `source` goes on to describe
    source = origin.source.partition("; ")[0] if is_part else origin.source
    files = "" if is_part else f"in {counted(origin.files, 'file')}"
    stated = ", ".join(filter(None, [size, files, describe_dates(build), f"from {source}"]))
    extracts = "They were read as WAT extracts, which list a page's links and scripts but lack its text."
    return sentences(f"The data are {stated}.", extracts * build.manifest.is_of_extracts)


def _describe_choice(build: OpenBuild) -> str:
    """A slice's provenance tells of no parent by name, size or seed, so neither does this."""
    manifest, origin = build.manifest, build.manifest.provenance
    if origin.sites or origin.slice:
        blocks = "A site's pages were drawn from at most two blocks of the crawl's CDX index."
        return sentences(
            f"They are from {origin.sites}. {blocks}" if origin.sites else "",
            f"The dataset is {origin.slice}." if origin.slice else "",
        )
    if not (origin.crawl and origin.crawl in origin.source and origin.seed is not None):
        return ""
    if not manifest.is_sample:
        return "That is the whole crawl." * (
            origin.files == manifest.crawl_files and origin.source.endswith(origin.crawl)
        )
    among = f", from its {manifest.crawl_files:,}" if manifest.crawl_files else ""
    return f"Whole files of {origin.crawl} were drawn at random{among}, with seed {origin.seed}."


def _describe_losses(build: OpenBuild) -> str:
    origin, skipped = build.manifest.provenance, sum(build.manifest.skipped.values())
    damaged = 0 if origin.sites or origin.slice else origin.files - build.facts.get("whole_shards", origin.files)
    return sentences(
        f"Other records were skipped ({skipped:,} in all)." * bool(skipped),
        f"Of {counted(damaged, 'damaged file')}, only what could be read was counted." * bool(damaged),
        origin.missing_originals or "",
    )
