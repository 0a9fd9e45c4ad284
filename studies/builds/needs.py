"""What a table, a column or a page needs from the data. A study declares its own needs beside these."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ingest.formats.page import PAGE_TABLE_VERSION, facts_kept

if TYPE_CHECKING:
    from studies.builds.reader import OpenBuild


@dataclass(frozen=True)
class Need:
    name: str  # for the reader, after "it has no"
    is_met: Callable[["OpenBuild"], object] = field(compare=False)
    why_not: Callable[["OpenBuild"], str] = field(default=lambda build: "", compare=False)  # where there is more to say

    def __str__(self) -> str:
        return self.name


HAS_PAGES = Need("pages", lambda build: "pages" in build.facts)
HAS_LINKS = Need("links between hosts", lambda build: "host_links" in build.facts)
HAS_PAIRS = Need("links between languages", lambda build: "pairs" in build.facts)  # counted, or imported


def page_fact(name: str) -> Need:
    """A column of the page tables. A build has it only if all of its files do."""

    def why_not(build: "OpenBuild") -> str:
        if not (
            build.has(HAS_PAGES) and name in facts_kept(PAGE_TABLE_VERSION, from_wat=build.manifest.is_of_extracts)
        ):
            return ""
        remedy = build.remedy(f"`crawl-atlas reread {build.name}` reads them again.")
        return f"files of {build.name} were read before page tables had the column {name}. {remedy}"

    return Need(name, lambda build: name in build.manifest.page_facts, why_not)
