"""Someone's list of sites. An entry is a domain or a host below one, and stands for all the hosts under it."""

import csv
import hashlib
import io
from collections.abc import Container, Iterable

import msgspec

MAX_COLUMNS, MAX_HEADING, MAX_CELL = 50, 100, 1000  # the last two in characters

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
    def digest(self) -> str:
        return hashlib.sha256(msgspec.json.encode(self, order="sorted")).hexdigest() if self else ""

    def as_text(self, sites: Iterable[str], separator: str) -> str:
        """A list of these sites, which reads back as it is."""
        writer = csv.writer(text := io.StringIO(), delimiter=separator, lineterminator="\n")
        writer.writerows([["domain", *self.headings]] if self else [])
        writer.writerows([site, *self.cells.get(site, ())] for site in sites)
        return text.getvalue()


def site_among(host: str, sites: Container[str]) -> str | None:
    """The longest of them that the host is, or lies under."""
    while host and host not in sites:
        host = host.partition(".")[2]
    return host or None
