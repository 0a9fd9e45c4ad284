"""Where the data is in a saved table: under any title and header, and beside row numbers and empty columns."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ingest.errors import InputError

SEPARATORS = "\t;,|"


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> dict[int, str]:
        return {column: cell for column, cell in enumerate(self.cells) if cell}


@dataclass(frozen=True)
class Field:
    name: str
    headings: frozenset[str]  # in lower case, without spaces or punctuation
    is_value: Callable[[str], object]


class Layout(NamedTuple):
    start: int  # among the first rows
    header: Row
    columns: list[int]  # of each field
    others: set[int]  # the columns that may hold something else


def line_error(file_name: str, line: int, problem: str) -> InputError:
    return InputError(f"{file_name}, line {line}: {problem}. Nothing was imported.")


def heading_key(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.lower())


def words_in(cell: str) -> list[str]:
    return re.split(rf"[\s{SEPARATORS}]+", cell)


def names_all(cells: list[str], fields: Sequence[Field]) -> bool:
    keys = set(map(heading_key, cells))
    return all(keys & field.headings for field in fields)


def swaps_first_two(cells: list[str], fields: Sequence[Field]) -> bool:
    """Whatever else such a line says, to pass over it would turn every row round."""
    keys = [key for key in map(heading_key, cells) if key]
    return len(keys) > 1 and keys[0] in fields[1].headings and keys[1] in fields[0].headings


def find_layout(file_name: str, top: list[Row], fields: Sequence[Field]) -> Layout:
    header, start = Row(0, []), len(top)
    for index, row in enumerate(top):
        is_named = names_all(header.cells, fields)
        if names_all(row.cells, fields):
            header = row
        elif is_named or _is_data(list(row.filled.values()), fields):
            start = index
            break
        elif len(row.filled) >= len(fields) or swaps_first_two(row.cells, fields):
            header = row
    data = [row for row in top[start:] if not names_all(row.cells, fields)]
    used = sorted({column for row in data for column in row.filled})
    numbers = [row.filled.get(used[0], "") for row in data]
    is_numbered = len(used) > len(fields) and all(map(str.isdecimal, numbers)) and len(set(numbers)) == len(numbers)
    row_numbers = set(used[:1]) if is_numbered else set()
    # R's write.table gives its row numbers no cell in the header.
    shift = is_numbered and all(len(row.cells) == len(header.cells) + 1 for row in data)
    headings = Row(header.line, [""] * shift + header.cells)
    if names_all(header.cells, fields):
        columns = [_column_named(file_name, headings, field) for field in fields]
        return Layout(start, header, columns, set(range(max(headings.filled) + 1)))
    columns = _columns_by_position(file_name, headings, sorted({*used, *headings.filled} - row_numbers), fields)
    return Layout(start, header, columns, row_numbers)


def _is_data(values: list[str], fields: Sequence[Field]) -> bool:
    """Even a bad row has some good cell, and must be reported rather than passed over as a title."""
    if values == [str(number) for number in range(len(fields))]:  # what pandas calls columns that have no names
        return False
    if len(words := words_in(values[0])) == len(fields) and all(map(_fits, fields, words)):
        return True  # a whole row, with another separator than the rest
    if len(values) > len(fields) and values[0].isdecimal():
        values = values[1:]
    headings = frozenset().union(*(field.headings for field in fields))
    return len(values) > 1 and any(
        _fits(field, value) and heading_key(value) not in headings for field, value in zip(fields, values, strict=False)
    )


def _fits(field: Field, value: str) -> bool:
    return bool(field.is_value(value))


def _column_named(file_name: str, header: Row, field: Field) -> int:
    keys = [heading_key(cell) for cell in header.cells]
    columns = [column for column, key in enumerate(keys) if key in field.headings]
    if len(columns) > 1 and keys.count(field.name) != 1:
        raise line_error(file_name, header.line, f"more than one column could be the {field.name}")
    return keys.index(field.name) if field.name in keys else columns[0]


def _columns_by_position(file_name: str, header: Row, used: list[int], fields: Sequence[Field]) -> list[int]:
    for place, column in enumerate(used):
        if heading := header.filled.get(column):
            meant = [field for field in fields if heading_key(heading) in field.headings]
            if place >= len(fields) or (meant and fields[place] not in meant):
                names = ", ".join(field.name for field in fields)
                raise line_error(file_name, header.line, f"the columns are not clear; name them {names}")
    return used[: len(fields)] if len(used) >= len(fields) else list(range(len(fields)))
