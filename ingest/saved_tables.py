"""Small tables as people save them: any common separator, blank rows, a title, a header or none."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import NamedTuple

from w3lib.encoding import html_to_unicode

from ingest.errors import InputError

_SEPARATORS = "\t;,|"
_ROWS_INSPECTED = 50


class Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass(frozen=True)
class Field:
    name: str
    headings: frozenset[str]  # in lower case, without spaces or punctuation
    is_value: Callable[[str], object]


def line_error(file_name: str, line: int, problem: str) -> InputError:
    return InputError(f"{file_name}, line {line}: {problem}. Nothing was imported.")


def read_rows(file_name: str, body: bytes, fields: Sequence[Field]) -> Iterator[Row]:
    """The data rows, each with one cell for each field, in the fields' order."""
    _, text = html_to_unicode(None, body)
    expected = ", ".join(field.name for field in fields)
    if "\0" in text:
        raise InputError(f"{file_name} is not a text table. Save it as CSV, with the columns {expected}.")
    separator = max(_SEPARATORS, key=lambda separator: _full_rows(text, separator, len(fields)))
    rows = _split(file_name, text, separator)
    top = list(islice(rows, _ROWS_INSPECTED))
    start, header, columns = _find_table(file_name, top, fields)
    found = False
    for line, cells in chain(top[start:], rows):
        if cells == header:  # as in two files joined together
            continue
        if len(cells) <= max(columns) or len(cells) > max(len(header), max(columns) + 1):
            raise line_error(file_name, line, f"expected {expected}, but found {len(cells)} cells")
        found = True
        yield Row(line, [cells[column] for column in columns])
    if not found:
        raise InputError(f"{file_name} has no rows of {expected}, separated by tabs, commas or semicolons.")


def heading_key(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.lower())


def _full_rows(text: str, separator: str, width: int) -> int:
    return sum(line.count(separator) >= width - 1 for line in text[: 2**16].splitlines())


def _split(file_name: str, text: str, separator: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    try:
        for raw_cells in reader:
            cells = [cell.strip() for cell in raw_cells]
            while cells and not cells[-1]:
                cells.pop()
            if cells and not cells[0].startswith("#"):
                yield Row(reader.line_num, cells)
    except csv.Error as error:
        raise line_error(file_name, reader.line_num, str(error)) from None


def _find_table(file_name: str, top: list[Row], fields: Sequence[Field]) -> tuple[int, list[str], list[int]]:
    """Where the data starts among the first rows, the header, and each field's column."""
    header = Row(0, [])
    for index, row in enumerate(top):
        keys = [heading_key(cell) for cell in row.cells]
        named = [[column for column, key in enumerate(keys) if key in field.headings] for field in fields]
        if all(named):
            for field, columns in zip(fields, named, strict=True):
                if len(columns) > 1 and keys.count(field.name) != 1:
                    raise line_error(file_name, row.line, f"more than one column could be the {field.name}")
            exact = [keys.index(f.name) if f.name in keys else c[0] for f, c in zip(fields, named, strict=True)]
            return index + 1, row.cells, exact
        values = [cell for cell in row.cells if cell]
        # Even a bad row has some good cell, and must be reported rather than passed over as a title.
        if (len(values) > 1 and _is_data(values, fields)) or _is_unsplit_data(values[0], fields):
            return index, header.cells, _columns_by_position(file_name, header, row, fields)
        if len(values) >= len(fields):
            header = row
    return len(top), [], [0]


def _is_data(values: list[str], fields: Sequence[Field]) -> bool:
    headings = frozenset().union(*(field.headings for field in fields))
    return any(
        field.is_value(value) and heading_key(value) not in headings
        for field, value in zip(fields, values, strict=False)
    )


def _is_unsplit_data(cell: str, fields: Sequence[Field]) -> bool:
    """A whole row with another separator than the rest."""
    words = re.split(rf"[\s{_SEPARATORS}]+", cell)
    return len(words) == len(fields) and all(field.is_value(word) for field, word in zip(fields, words, strict=True))


def _columns_by_position(file_name: str, header: Row, first: Row, fields: Sequence[Field]) -> list[int]:
    margin = next(column for column, cell in enumerate(header.cells or first.cells) if cell)
    if len(first.cells) - margin < len(fields):
        margin = 0
    names = ", ".join(field.name for field in fields)
    for column, heading in enumerate(header.cells[margin:]):
        misplaced = [field for field in fields if heading_key(heading) in field.headings]
        if column >= len(fields) or (misplaced and fields[column] not in misplaced):
            raise line_error(file_name, header.line, f"the columns are not clear; name them {names}")
    return list(range(margin, margin + len(fields)))
