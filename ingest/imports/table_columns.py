"""The wanted columns of a saved table: under any title and header, and beside row numbers and empty columns."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from ingest.errors import InputError
from ingest.formats.plurals import counted
from ingest.imports.missing_values import Gaps, is_missing
from ingest.imports.saved_tables import SEPARATORS, Row, heading_key, line_error, split_table

_ROWS_INSPECTED = 50
_COMMENT_START = re.compile(r"\A#+\s*(\w+:\s*)?")  # as in "# Columns: source target count"
_words_in = re.compile(rf"[\s{SEPARATORS}]+").split


class Field(NamedTuple):
    name: str
    headings: frozenset[str]  # in lower case, without spaces or punctuation
    is_value: Callable[[str], object]

    def is_named(self, cell: str) -> bool:
        return heading_key(cell) in self.headings


Fields = Sequence[Field]


def read_rows(file_name: str, body: bytes, fields: Fields, gaps: Gaps) -> Iterator[tuple[int, list[str | None]]]:
    """Each data row's line, and its cell for each field. A missing value is None, and its row is counted in `gaps`."""
    expected = ", ".join(field.name for field in fields)
    separator, rows = split_table(file_name, body, len(fields), f"the columns {expected}")
    rows = _without_comments(rows, fields, is_spaced=separator == " ")
    header, top = _split_off_header(list(islice(rows, _ROWS_INSPECTED)), fields)
    columns, allowed = _find_columns(file_name, header, top, fields)
    header_cells, last, found = header.filled, max(columns), False
    for row in chain(top, rows):
        if (filled := row.filled) == header_cells:  # as in two files joined together
            continue
        if len(row.cells) <= last or not allowed.issuperset(filled):
            problem = f"expected {expected}, but found {counted(len(filled), 'cell')}"
            raise line_error(file_name, row.line, problem)
        cells = [row.cells[column] for column in columns]
        if missing := list(filter(is_missing, cells)):
            gaps[missing[0]] += 1
        found = found or not missing
        yield row.line, [None if cell in missing else cell for cell in cells]
    if gaps and not found:
        raise InputError(f"Every row of {file_name} has a missing value ({gaps.spellings}). Nothing was imported.")
    if not found:
        raise InputError(
            f"{file_name} has no rows of {expected}. They must be in that order or under a header that names each, "
            "and separated by tabs, commas or semicolons."
        )


def _without_comments(rows: Iterator[Row], fields: Fields, is_spaced: bool) -> Iterator[Row]:
    """A comment that names the columns is a header, and to drop it could turn every row round."""
    for row in rows:
        if not row.is_comment:
            yield row
            continue
        cells = [_COMMENT_START.sub("", row.cells[0]), *row.cells[1:]]
        words = list(filter(heading_key, _words_in(_COMMENT_START.sub("", " ".join(row.cells)))))
        if not is_spaced and sum(map(bool, cells)) >= len(fields) and any(_named_by(cell, fields) for cell in cells):
            yield Row(row.line, cells)
        elif (len(words) == len(fields) and _names_all(words, fields)) or _swaps_first_two(words, fields):
            yield Row(row.line, words)


def _split_off_header(top: list[Row], fields: Fields) -> tuple[Row, list[Row]]:
    """The header, which may be empty, and the rows from the first with data."""
    header = Row(0, [])
    for index, row in enumerate(top):
        if _names_all(row.cells, fields):
            header = row
        elif _names_all(header.cells, fields) or _is_data(list(row.filled.values()), fields):
            return header, top[index:]
        elif len(row.filled) >= len(fields) or _swaps_first_two(row.cells, fields):
            header = row
    return header, []


def _is_data(values: list[str], fields: Fields) -> bool:
    """Even a bad row has some good cell, and must be reported rather than passed over as a title."""
    if values == [str(number) for number in range(len(fields))]:  # what pandas calls columns that have no names
        return False
    words = _words_in(values[0])
    if len(words) == len(fields) and all(field.is_value(word) for field, word in zip(fields, words, strict=True)):
        return True  # a whole row, with another separator than the rest
    if len(values) > len(fields) and values[0].isdecimal():
        values = values[1:]
    return len(values) > 1 and any(
        field.is_value(value) and not _named_by(value, fields) for field, value in zip(fields, values, strict=False)
    )


def _find_columns(file_name: str, header: Row, top: list[Row], fields: Fields) -> tuple[list[int], set[int]]:
    """The column of each field, and all the columns that may hold anything."""
    data = [row for row in top if not _names_all(row.cells, fields)]
    used = {column for row in data for column in row.filled}
    numbers = [row.filled.get(min(used), "") for row in data]
    is_numbered = len(used) > len(fields) and all(map(str.isdecimal, numbers)) and len(set(numbers)) == len(numbers)
    if is_numbered and all(len(row.cells) == len(header.cells) + 1 for row in data):
        header = Row(header.line, ["", *header.cells])  # R's write.table gives its row numbers no cell in the header
    if _names_all(header.cells, fields):
        return [_column_named(file_name, header, field) for field in fields], set(range(max(header.filled) + 1))

    row_numbers = {min(used)} if is_numbered else set()
    columns = sorted({*used, *header.filled} - row_numbers)
    for place, heading in enumerate(map(header.filled.get, columns)):
        if heading and (place >= len(fields) or fields[place] not in (_named_by(heading, fields) or fields)):
            names = ", ".join(field.name for field in fields)
            raise line_error(file_name, header.line, f"the columns are not clear; name them {names}")
    columns = columns[: len(fields)] if len(columns) >= len(fields) else list(range(len(fields)))
    return columns, row_numbers.union(columns)


def _column_named(file_name: str, header: Row, field: Field) -> int:
    named = [column for column, cell in enumerate(header.cells) if field.is_named(cell)]
    first, *others = [column for column in named if heading_key(header.cells[column]) == field.name] or named
    if others:
        raise line_error(file_name, header.line, f"more than one column could be the {field.name}")
    return first


def _named_by(cell: str, fields: Fields) -> list[Field]:
    return [field for field in fields if field.is_named(cell)]


def _names_all(cells: list[str], fields: Fields) -> bool:
    return all(any(map(field.is_named, cells)) for field in fields)


def _swaps_first_two(cells: list[str], fields: Fields) -> bool:
    """Whatever else such a line says, to pass over it would turn every row round."""
    cells = list(filter(heading_key, cells))
    return len(cells) > 1 and fields[1].is_named(cells[0]) and fields[0].is_named(cells[1])
