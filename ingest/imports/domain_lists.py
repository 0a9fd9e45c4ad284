"""A list of sites as people save it: one column of names or URLs, alone or among others."""

import re
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice

from django.template.defaultfilters import pluralize

from ingest.errors import InputError
from ingest.formats.hosts.urls import site_of_typed
from ingest.formats.page import Site
from ingest.imports.missing_values import Gaps, is_missing
from ingest.imports.saved_tables import Row, heading_key, split_table

MAX_LIST_BYTES = 20 * 2**20
MAX_SITES = 100_000

_HEADING = re.compile(r"domain|host|site|url|homepage|web")
_LIKE_AN_ADDRESS = re.compile(r"\S*(\w\.\w|://)\S*")
_LINES_REPORTED = 20


class _Column:
    """The sites in one column. No row is kept, since a list may have millions."""

    def __init__(self, headings: set[str]) -> None:
        self.headings = headings
        self.lines = array("L")
        self.domains: set[str] = set()
        self.hosts = 0  # within a domain
        self.first_host: Site | None = None

    def add(self, line: int, site: Site) -> None:
        self.lines.append(line)
        self.domains.add(site.domain)
        if site.host != site.domain:
            self.hosts += 1
            self.first_host = self.first_host or site

    @cached_property
    def claim(self) -> int:
        """How surely its headings say that it is the one meant."""
        return 2 if {"domain", "domains"} & self.headings else int(any(map(_HEADING.search, self.headings)))


def read_domains(file_name: str, body: bytes, notify: Callable[[str], object]) -> list[str]:
    """Sorted, and each once."""
    number, column = _column_of_sites(file_name, _rows(file_name, body)[1])
    separator, rows = _rows(file_name, body)
    _account_for_other_lines(file_name, rows, number, column.lines, separator, notify)
    if host := column.first_host:
        notify(
            f"{file_name} names {column.hosts:,} host{pluralize(column.hosts)} within a domain, and each stands for "
            f"its whole domain: {host.host} for {host.domain}."
        )
    return sorted(column.domains)


def _rows(file_name: str, body: bytes) -> tuple[str, Iterator[Row]]:
    separator, rows = split_table(file_name, body, 2, "one column of domains")
    top = list(islice(rows, 2))
    if len(top) == 1 and _are_side_by_side(file_name, top[0].cells):
        return separator, (Row(top[0].line, [cell]) for cell in top[0].cells if cell)
    return separator, chain(top, rows)


def _are_side_by_side(file_name: str, cells: list[str]) -> bool:
    """Whether a list's only line has nothing but names."""
    domains, has_others = set(), False
    for site in map(_site, filter(None, cells)):
        if site:
            domains.add(site.domain)
        has_others = has_others or not site
        if len(domains) > MAX_SITES:
            raise _too_many(file_name)
    return not has_others


def _too_many(file_name: str) -> InputError:
    return InputError(f"{file_name} lists more than the limit of {MAX_SITES:,} domains. Shorten it, or split it.")


def _site(cell: str) -> Site | None:
    is_mail = "@" in cell.partition("/")[0]
    return None if is_mail else site_of_typed(cell.removeprefix("*").removeprefix("."))


def _column_of_sites(file_name: str, rows: Iterable[Row]) -> tuple[int, _Column]:
    columns: dict[int, _Column] = {}
    above: defaultdict[int, set[str]] = defaultdict(set)
    last, best_claim = None, 0
    for last in rows:
        for number, cell in last.filled.items():
            if not last.is_comment and (site := _site(cell)):
                if not (column := columns.get(number)):
                    column = columns[number] = _Column(above[number])
                    best_claim = max(best_claim, column.claim)
                column.add(last.line, site)
                if len(column.domains) > MAX_SITES and column.claim == best_claim:
                    raise _too_many(file_name)
            elif number not in columns:
                above[number].add(heading_key(cell))
    if not columns:
        example = f" Line {last.line} has {' '.join(last.cells)[:80]!r}." if last else ""
        raise InputError(f"{file_name} lists no domain, such as example.org.{example}")

    first, *others = (number for number, column in columns.items() if column.claim == best_claim)
    if all(columns[other].domains == columns[first].domains for other in others):
        return first, columns[first]
    places = " and ".join(f"column {number + 1} (line {columns[number].lines[0]})" for number in sorted(columns)[:2])
    raise InputError(f"{file_name} has domains in {places}. Give the one that counts the heading domain.")


def _account_for_other_lines(
    file_name: str,
    rows: Iterable[Row],
    column: int,
    lines: Sequence[int],
    separator: str,
    notify: Callable[[str], object],
) -> None:
    """Each is a comment, a title or heading, a missing value, or a fault."""
    good, gaps, faults = set(lines), Gaps(), []
    headings: dict[str, int] = {}
    for row in (row for row in rows if row.line not in good and not row.is_comment):
        cell = row.filled.get(column, "")
        whole = separator.join(row.filled.values())
        if row.line < lines[0] and not _LIKE_AN_ADDRESS.fullmatch(cell):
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
