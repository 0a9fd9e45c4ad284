"""How a saved list of sites is laid out: its separator, its column of sites, and its row of headings."""

import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

from ingest.errors import InputError
from ingest.formats.hosts.urls import site_of_typed
from ingest.formats.site_lists import MAX_SITES
from ingest.imports.missing_values import is_missing
from ingest.imports.saved_tables import SEPARATORS, Row, heading_key, split_rows

LIKE_AN_ADDRESS = re.compile(r"(?=\S*\Z)\S*?(\w\.\w|://)")

_ROWS_INSPECTED = 1000
_SITE_WORD = re.compile(r"(?i:(?<![^\W_])(domain|host|site|url|homepage|web))|(?<=[a-z])(Domain|Host|Site|Url|URL)")
_WHOLE_ADDRESS = re.compile(r'(\w{1,9}://)?[*\w.-]{1,253}\.[^\W\d][\w-]+\.?(:\d+)?([/?#][^\t"]*)?')
_HEADING_OF_R = re.compile(r"(?i)(domain|host|site|website|organi[sz]ation)\.name")  # which would pass for a domain


def too_many(file_name: str) -> InputError:
    return InputError(f"{file_name} lists more than the limit of {MAX_SITES:,} sites. Shorten it, or split it.")


def entry_in(cell: str) -> str | None:
    """The site that a name or a URL stands for."""
    if ("." not in cell and cell.isascii()) or "@" in cell.partition("/")[0] or _HEADING_OF_R.fullmatch(cell):
        return None
    if "\t" in cell or "\n" in cell or not (site := site_of_typed(cell.removeprefix("*").removeprefix("."))):
        return None  # the URL parser would drop those two, and with them the end of a cell
    host = site.host
    while host != site.domain and host.startswith("www."):
        host = host.removeprefix("www.")
    return host


def names_sites(heading: str) -> int:
    """How surely it says that its column is the one meant."""
    return 2 if heading_key(heading) in ("domain", "domains") else int(bool(_SITE_WORD.search(heading)))


def separator_of(text: str) -> str:
    """The one that most often parts an address from other cells. Names and notes are full of the others."""

    def rows_parted(separator: str) -> int:
        parted, above = 0, 0
        with suppress(InputError):  # whoever reads all of it reports that
            for row in islice(split_rows("", text[: 2**16], separator), _ROWS_INSPECTED):
                if len(row.cells) > 1 and not row.is_comment and any(map(_WHOLE_ADDRESS.fullmatch, row.cells)):
                    parted += 1 if parted else 1 + (above == len(row.cells))  # the headings break a tie
                above = len(row.cells)
        return parted

    parted = {separator: rows_parted(separator) for separator in SEPARATORS}
    if any(parted.values()):
        return max(parted, key=parted.__getitem__)
    return " " if rows_parted(" ") else "\t"


@dataclass
class _Column:
    first: Row
    claim: int
    rows: int = 0
    sites: set[str] = field(default_factory=set)


def column_of_sites(file_name: str, rows: Iterable[Row]) -> tuple[int, Row]:
    """Its number, and the first row with a site there."""
    columns: dict[int, _Column] = {}
    claims: defaultdict[int, int] = defaultdict(int)
    last, is_data = None, False
    for place, last in enumerate(rows):
        sites = {} if last.is_comment else {n: site for n, cell in last.filled.items() if (site := entry_in(cell))}
        if not (sites or is_data):  # among the data, "Webster" is a name and no heading
            claims |= {n: names_sites(cell) for n, cell in last.filled.items() if not (last.is_comment and claims[n])}
        elif not is_data:  # a heading may be a domain itself
            claims |= {n: 2 for n, cell in last.filled.items() if names_sites(cell) == 2}
        for number, site in sites.items():
            column = columns.setdefault(number, _Column(last, claims[number]))
            column.rows += 1
            column.sites.add(site)
            if len(column.sites) > MAX_SITES and column.claim == max(one.claim for one in columns.values()):
                raise too_many(file_name)
        # A lone address may be the source of the table, above its headings.
        is_data |= bool(sites) and (len(last.filled) > 1 or sum(one.rows for one in columns.values()) > 1)
        if columns and place >= _ROWS_INSPECTED:
            break
    if not columns:
        example = f" Line {last.line} has {' '.join(last.cells)[:80]!r}." if last else ""
        raise InputError(f"{file_name} lists no domain, such as example.org.{example}")

    claim, most = max((one.claim, one.rows) for one in columns.values())
    first, *others = sorted(number for number, one in columns.items() if one.claim == claim and 2 * one.rows >= most)
    if rivals := [other for other in others if columns[other].sites != columns[first].sites]:
        places = " and ".join(f"column {one + 1} (line {columns[one].first.line})" for one in (first, rivals[0]))
        raise InputError(f"{file_name} has domains in {places}. Give the one that counts the heading domain.")
    return first, columns[first].first


def header_among(file_name: str, above: list[Row], column: int, first: Row) -> Row | None:
    """Of the rows above the first site, the one that heads several columns."""
    wide = [row for row in above if row.filled.keys() - {column}]
    # R's write.table gives its row numbers no cell in the header.
    if column and first.cells[0].isdecimal() and above and len(above[-1].cells) + 1 == len(first.cells):
        shifted = Row(above[-1].line, ["", *above[-1].cells])
        if names_sites(shifted.cells[column]) > names_sites(above[-1].filled.get(column, "")):
            return shifted
    named = [row for row in wide if names_sites(row.filled.get(column, ""))]
    others = [row for row in wide if not row.is_comment and _may_be_a_header(row, column, first)]
    others = [row for row in others if column in row.filled] or others  # pandas gives its index no heading
    fitting = [row for row in named if len(row.cells) > max(first.filled) and not row.is_comment]
    if fitting or (named and not others):
        return max(reversed(fitting or named), key=lambda row: len(row.filled))
    if len(others) > 1:
        raise InputError(
            f"{file_name} could have its headings in line {others[-2].line} or in line {others[-1].line}. Give the "
            "column of sites the heading domain."
        )
    return others[0] if others else None


def _may_be_a_header(row: Row, column: int, first: Row) -> bool:
    """Unlike a title, or a row whose site is missing or misspelled."""
    cell = row.filled.get(column, "")
    is_short = len(row.cells) <= max(first.filled) or (not cell and len(row.filled) < len(first.filled) - 1)
    return not (is_short or LIKE_AN_ADDRESS.match(cell) or (cell and is_missing(cell)))
