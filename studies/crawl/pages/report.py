"""The report's first chapter."""

from studies.builds.needs import HAS_PAGES
from studies.builds.reader import OpenBuild
from studies.crawl.findings import describe_repeats, describe_selection, skipped_records, why_no_pages
from studies.crawl.tables import SELECTION
from studies.pages.chapters import Chapter
from studies.tables.formatting import counted, listed, sentences


def what_was_read(build: OpenBuild) -> Chapter:
    build.require(HAS_PAGES)
    title, facts = "What was read", build.facts
    if reason := why_no_pages(build):
        return Chapter(title, reason)
    finding = (
        f"The figures rest on {counted(facts['pages'], 'page')} from {counted(facts['crawled_domains'], 'domain')}, "
        f"with {counted(facts['links'], 'link')} between domains."
    )
    names = (
        "A page is one saved copy of an HTML document. A host is the name in its address, such as news.example.com, "
        "and a domain is the name that someone registered, such as example.com."
    )
    skipped = listed([f"{reason} ({count:,})" for reason, count in skipped_records(build)])
    losses = sentences(
        f"The choice of sites came to {describe_selection(build)}" if SELECTION.is_in(build) else "",
        f"These records were not counted as pages: {skipped}." if skipped else "",
        describe_repeats(build),
    )
    return Chapter(title, finding, [names, losses])
