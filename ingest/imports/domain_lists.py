"""A list of sites as people save it: one column of names or URLs, alone or among others."""

import re
from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from django.template.defaultfilters import pluralize

from ingest.errors import InputError
from ingest.imports.missing_values import Gaps, is_missing
from ingest.imports.saved_tables import split_table
from ingest.imports.table_layout import Row, heading_key
from ingest.reading.page import Site
from ingest.reading.urls import site_of_typed

MAX_LIST_BYTES = 20 * 2**20
MAX_SITES = 100_000

_HEADING = re.compile(r"domain|host|site|url|homepage|web")
_LIKE_AN_ADDRESS = re.compile(r"\S*(\w\.\w|://)\S*")
_LINES_REPORTED = 20


class _Entry(NamedTuple):
    line: int
    site: Site


def read_domains(file_name: str, body: bytes, notify: Callable[[str], object]) -> list[str]:
    """Sorted, and each once."""
    separator, all_rows = split_table(file_name, body, 2, "one column of domains")
    rows = list(all_rows)
    if len(rows) == 1 and all(map(_site, rows[0].filled.values())):  # names side by side
        rows = [Row(rows[0].line, [cell]) for cell in rows[0].filled.values()]
    column, entries = _column_of_sites(file_name, rows)
    _account_for_other_lines(file_name, rows, column, entries, separator, notify)

    if len(domains := sorted({entry.site.domain for entry in entries})) > MAX_SITES:
        raise InputError(f"{file_name} lists {len(domains):,} domains, and the limit is {MAX_SITES:,}.")
    if hosts := [entry.site for entry in entries if entry.site.host != entry.site.domain]:
        notify(
            f"{file_name} names {len(hosts):,} host{pluralize(len(hosts))} within a domain, and each stands for its "
            f"whole domain: {hosts[0].host} for {hosts[0].domain}."
        )
    return domains


def _site(cell: str) -> Site | None:
    is_mail = "@" in cell.partition("/")[0]
    return None if is_mail else site_of_typed(cell.removeprefix("*").removeprefix("."))


def _is_comment(row: Row) -> bool:
    return row.cells[0].startswith("#") and not is_missing(row.cells[0])


def _column_of_sites(file_name: str, rows: list[Row]) -> tuple[int, list[_Entry]]:
    columns: defaultdict[int, list[_Entry]] = defaultdict(list)
    for row in rows:
        for column, cell in () if _is_comment(row) else row.filled.items():
            if site := _site(cell):
                columns[column].append(_Entry(row.line, site))
    if not columns:
        example = f" Line {rows[-1].line} has {' '.join(rows[-1].cells)[:80]!r}." if rows else ""
        raise InputError(f"{file_name} lists no domain, such as example.org.{example}")

    def headings(column: int) -> list[str]:
        above = (row for row in rows if row.line < columns[column][0].line)
        return [heading_key(row.filled.get(column, "")) for row in above]

    for candidates in (
        [column for column in columns if {"domain", "domains"} & set(headings(column))],
        [column for column in columns if any(map(_HEADING.search, headings(column)))],
        list(columns),
    ):
        if len({frozenset(entry.site.domain for entry in columns[column]) for column in candidates}) == 1:
            return candidates[0], columns[candidates[0]]
    places = " and ".join(f"column {column + 1} (line {columns[column][0].line})" for column in sorted(columns)[:2])
    raise InputError(f"{file_name} has domains in {places}. Give the one that counts the heading domain.")


def _account_for_other_lines(
    file_name: str, rows: list[Row], column: int, entries: list[_Entry], separator: str, notify: Callable[[str], object]
) -> None:
    """Each is a comment, a title or heading, a missing value, or a fault."""
    good, gaps, faults = {entry.line for entry in entries}, Gaps(), []
    headings: dict[str, int] = {}
    for row in (row for row in rows if row.line not in good and not _is_comment(row)):
        cell = row.filled.get(column, "")
        whole = separator.join(row.filled.values())
        if row.line < entries[0].line and not _LIKE_AN_ADDRESS.fullmatch(cell):
            headings[whole] = row.line
        elif is_missing(cell) and (cell or len(row.cells) > column):
            gaps[cell] += 1
        elif whole not in headings:  # as in two files joined together
            text = cell if cell and separator != " " else whole
            faults.append(f"{file_name}, line {row.line}: {text[:80]!r} is not a domain.")
    if faults:
        more = [f"And {len(faults) - _LINES_REPORTED:,} more."] if len(faults) > _LINES_REPORTED else []
        raise InputError("\n".join([*faults[:_LINES_REPORTED], *more, "Nothing has started."]))
    for text, line in list(headings.items())[:_LINES_REPORTED]:
        if not _HEADING.search(text.lower()):
            notify(f"{file_name}, line {line}: {text[:80]!r} is not a domain, and was taken for a heading.")
    gaps.tell(file_name, notify)
