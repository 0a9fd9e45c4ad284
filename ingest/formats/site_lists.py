"""Someone's list of sites. An entry is a domain or a host below one, and stands for all the hosts under it."""

import csv
import io
from collections.abc import Container, Iterable

import msgspec

from ingest.formats.page import Site

MAX_SITES = 100_000
MAX_COLUMNS, MAX_HEADING, MAX_CELL = 50, 100, 10_000  # the last two in characters

# What `sites` and `groups` call their own. A heading that is one of these gets a prefix.
OUR_COLUMNS = {"site", "pages", "language", "suffix", "type", "rank", "libraries", "third_parties", "vulnerable"}

Cells = list[str | None]  # one for each heading


class ListColumns(msgspec.Struct, frozen=True):
    """What a list says of its sites."""

    headings: list[str] = []
    cells: dict[str, Cells] = {}  # by site

    def __bool__(self) -> bool:
        return bool(self.headings)

    @property
    def statements(self) -> set[str]:
        """One for each site, to tell whether a list says anything that another does not."""
        return {repr((site, self.headings, cells)) for site, cells in self.cells.items()}

    def as_text(self, sites: Iterable[str]) -> str:
        """A list of these sites, which reads back as it is."""
        writer = csv.writer(text := io.StringIO(), delimiter="\t", lineterminator="\n")
        writer.writerows([["domain", *self.headings]] if self else [])
        writer.writerows([site, *self.cells.get(site, ())] for site in sites)
        return text.getvalue()


def site_among(place: Site, listed: Container[str]) -> str:
    """The longest entry that the host is, or lies under, or else its domain. `crawl.subsites` says the same in SQL."""
    name = place.host
    while len(name) > len(place.domain) and name not in listed:
        name = name.partition(".")[2]
    return name
