"""A list of sites as people save it: one column of names or URLs, alone or among columns of their own."""

import io
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import chain, islice, takewhile
from typing import NamedTuple

from django.template.defaultfilters import pluralize

from ingest.errors import InputError
from ingest.formats.plurals import counted
from ingest.formats.site_lists import MAX_CELL, MAX_COLUMNS, MAX_SITES, ListColumns
from ingest.imports import list_layout
from ingest.imports.list_columns import columns_of
from ingest.imports.list_layout import LIKE_AN_ADDRESS, entry_in, names_sites, too_many
from ingest.imports.missing_values import Gaps, is_missing
from ingest.imports.saved_tables import Row, split_rows, text_of_table

MAX_LIST_BYTES = 20 * 2**20
MAX_CELLS = 2_000_000  # beside the sites
MAX_BAD_LINES = 100_000

_LINES_QUOTED, _LINES_NUMBERED = 20, 1000

Notify = Callable[[str], object]


class SiteList(NamedTuple):
    sites: list[str]  # sorted, and each once
    columns: ListColumns


def read_list(file_name: str, body: bytes, notify: Notify, *, skip_bad_lines: bool = False) -> SiteList:
    text = text_of_table(file_name, _unzipped(file_name, body), "a column of domains")
    separator = list_layout.separator_of(text)
    column, first = list_layout.column_of_sites(file_name, _rows(file_name, text, separator))
    above = list(takewhile(lambda row: row.line < first.line, _rows(file_name, text, separator)))
    reading = _Reading(file_name, separator, column, first, above)
    for row in _rows(file_name, text, separator):
        reading.add(row)
        if len(reading.faults) > MAX_BAD_LINES:
            line, words = reading.faults[0]
            raise InputError(
                f"{file_name} has more than the limit of {MAX_BAD_LINES:,} bad lines. Line {line}: {words}."
            )
    if reading.faults and not (skip_bad_lines and reading.sites):
        remedy = " To pass over such lines, add --skip-bad-lines, or tick Skip bad lines." * bool(reading.sites)
        raise InputError("\n".join([*_named(file_name, reading.faults), f"Nothing has started.{remedy}"]))
    if count := len(reading.faults):
        notify("\n".join([f"Passed over {counted(count, 'bad line')}:", *_named(file_name, reading.faults)]))
    for remark in _named(file_name, reading.remarks):
        notify(remark)
    reading.gaps.tell(file_name, notify)
    return SiteList(sorted(reading.sites), reading.columns(notify))


def _unzipped(file_name: str, body: bytes) -> bytes:
    """Rankings are published as a zip of one table."""
    if not zipfile.is_zipfile(file := io.BytesIO(body)):
        return body
    try:
        with zipfile.ZipFile(file) as archive:
            names = [name for name in archive.namelist() if not (name.endswith("/") or name.startswith("__MACOSX/"))]
            if len(names) != 1:
                raise InputError(f"{file_name} is a workbook, or a zip of {len(names):,} files. Save the list as CSV.")
            if archive.getinfo(names[0]).file_size > MAX_LIST_BYTES:
                raise InputError(f"{file_name} is over the limit of {MAX_LIST_BYTES // 2**20} MiB once it is unzipped.")
            with archive.open(names[0]) as member:
                return member.read(MAX_LIST_BYTES)
    except (zipfile.BadZipFile, zlib.error, OSError, EOFError, ValueError, RuntimeError):
        raise InputError(f"{file_name} is a zip that is damaged, or has a password. Give the list itself.") from None


def _rows(file_name: str, text: str, separator: str) -> Iterator[Row]:
    rows = split_rows(file_name, text, separator)
    top = list(islice(rows, 2))
    if len(top) == 1 and _are_side_by_side(file_name, top[0].cells):
        return (Row(top[0].line, [cell]) for cell in top[0].cells if cell)
    return chain(top, rows)


def _are_side_by_side(file_name: str, cells: list[str]) -> bool:
    """Whether a list's only line has nothing but names."""
    sites: set[str | None] = set()
    for site in map(entry_in, filter(None, cells)):
        sites.add(site)
        if len(sites) - (None in sites) > MAX_SITES:
            raise too_many(file_name)
    return None not in sites


def _named(file_name: str, lines: list[tuple[int, str]]) -> list[str]:
    named = [f"{file_name}, line {line}: {words}." for line, words in lines[:_LINES_QUOTED]]
    if rest := [str(line) for line, _ in lines[_LINES_QUOTED:]]:
        numbers = ", ".join(rest[:_LINES_NUMBERED]) + " and others" * (len(rest) > _LINES_NUMBERED)
        named.append(f"And {len(rest):,} more, in line{pluralize(len(rest))} {numbers}.")
    return named


class _Reading:
    """Accounts for every row: it is a site, a comment, a title or heading, a missing value, or a fault."""

    def __init__(self, file_name: str, separator: str, column: int, first: Row, above: list[Row]) -> None:
        self._file_name, self._separator, self._column = file_name, separator, column
        # Spaces part the words of a title too, so there the headings must fit the data.
        above = [row for row in above if separator != " " or abs(len(row.cells) - len(first.cells)) <= bool(column)]
        self._header = list_layout.header_among(file_name, above, column, first)
        self._data_line = self._header.line + 1 if self._header else first.line
        self._has_fixed_width = bool(self._header) and separator != " "
        self._cells = 0
        self._titles: set[str] = set()
        self._widths = {len(self._header.cells)} if self._header else set()
        self.sites: defaultdict[str, list[dict[int, str]]] = defaultdict(list)
        self.faults: list[tuple[int, str]] = []
        self.remarks: list[tuple[int, str]] = []
        self.gaps = Gaps()

    def add(self, row: Row) -> None:
        cells = row.filled
        whole, cell = self._separator.join(cells.values()), cells.pop(self._column, "")
        site, is_above = entry_in(cell), row.line < self._data_line
        if is_above and (row.is_comment or row == self._header or not LIKE_AN_ADDRESS.match(cell)):
            self._titles.add(whole)
        if row.is_comment:
            if site:
                self.remarks.append((row.line, f"it starts with #, so {site} was passed over as part of a comment"))
        elif problem := self._misplaced_cells(row):
            self.faults.append((row.line, problem))
        elif site:
            self._add_site(row, site, cells)
        elif whole in self._titles:  # which come again where two files were joined
            if is_above and not any(map(names_sites, row.cells)):
                self.remarks.append((row.line, f"{whole[:80]!r} is not a domain, and was taken for a heading"))
        elif is_missing(cell) and (cell or len(row.cells) > self._column):
            self.gaps[cell] += 1
        else:
            self.faults.append(
                (row.line, f"{(cell if cell and self._separator != ' ' else whole)[:80]!r} is not a domain")
            )

    def _misplaced_cells(self, row: Row) -> str:
        for cell in (cell for cell in row.cells if "\n" in cell or "\r" in cell):
            for cells in (line.split(self._separator) for line in cell.splitlines()[1:]):
                if len(cells) > max(self._column, 1) and (site := entry_in(cells[self._column].strip(' "'))):
                    raise InputError(
                        f"{self._file_name}, line {row.line - len(cell.splitlines()) + 1}: a quotation mark is not "
                        f"closed, so the line of {site} would be part of a cell. Close it, or remove it."
                    )
        is_data = self._has_fixed_width and row.line >= self._data_line
        if is_data and self._header and (used := max(row.filled) + 1) > len(self._header.cells):
            return (
                f"it has {used:,} cells under {counted(len(self._header.cells), 'heading')}. "
                f"Give each column a heading, and put a cell that holds {self._separator!r} in quotation marks"
            )
        return ""

    def _add_site(self, row: Row, site: str, cells: dict[int, str]) -> None:
        if len(cells) > MAX_COLUMNS and self._separator != " ":
            raise self._too_wide()
        if long := [number for number, cell in cells.items() if len(cell) > MAX_CELL]:
            raise InputError(
                f"{self._file_name}, line {row.line}: column {long[0] + 1} is over the limit of {MAX_CELL:,} "
                "characters in a cell. Shorten it, or remove that column."
            )
        self._cells += len(cells)
        if self._cells > MAX_CELLS:
            raise InputError(f"{self._file_name} has more than the limit of {MAX_CELLS:,} cells. Remove some columns.")
        self._widths.add(len(row.cells))
        own = self.sites[site]
        own += [cells] if cells else []
        if len(self.sites) > MAX_SITES:
            raise too_many(self._file_name)

    def _too_wide(self) -> InputError:
        return InputError(f"{self._file_name} has more than the limit of {MAX_COLUMNS} columns beside its sites.")

    def columns(self, notify: Notify) -> ListColumns:
        if not (used := {number for rows in self.sites.values() for cells in rows for number in cells}):
            return ListColumns()
        if len(self._widths) > 1 and not self._has_fixed_width:
            notify(
                f"{self._file_name}: only the sites were kept, since its lines differ in their number of cells. For "
                "columns, save it as CSV with a heading for each."
            )
            return ListColumns()
        if len(used) > MAX_COLUMNS:
            raise self._too_wide()
        return columns_of(self._file_name, self._header.filled if self._header else {}, self.sites, notify)
