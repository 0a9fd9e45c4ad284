"""Small tables as people save them: any common separator, blank rows, comments and missing values."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from django.template.defaultfilters import pluralize
from w3lib.encoding import html_to_unicode

from ingest.errors import InputError
from ingest.imports.missing_values import Gaps, is_missing
from ingest.imports.table_layout import (
    SEPARATORS,
    Field,
    Row,
    find_layout,
    heading_key,
    line_error,
    names_all,
    swaps_first_two,
    words_in,
)

_ROWS_INSPECTED = 50
_COMMENT_START = re.compile(r"\A#+\s*(\w+:\s*)?")  # as in "# Columns: source target count"


def read_rows(
    file_name: str, body: bytes, fields: Sequence[Field], gaps: Gaps
) -> Iterator[tuple[int, list[str | None]]]:
    """Each data row's line, and its cell for each field. A missing value is None, and its row is counted in `gaps`."""
    expected = ", ".join(field.name for field in fields)
    separator, all_rows = split_table(file_name, body, len(fields), f"the columns {expected}")
    rows = _without_comments(all_rows, fields, is_spaced=separator == " ")
    top = list(islice(rows, _ROWS_INSPECTED))
    start, header, columns, others = find_layout(file_name, top, fields)
    header_cells, allowed, last = header.filled, others.union(columns), max(columns)
    found = False
    for row in chain(top[start:], rows):
        filled = row.filled
        if filled == header_cells:  # as in two files joined together
            continue
        if len(row.cells) <= last or not allowed.issuperset(filled):
            problem = f"expected {expected}, but found {len(filled)} cell{pluralize(len(filled))}"
            raise line_error(file_name, row.line, problem)
        cells = [row.cells[column] for column in columns]
        if marks := list(filter(is_missing, cells)):
            gaps[marks[0]] += 1
        found = found or not marks
        yield row.line, [None if cell in marks else cell for cell in cells]
    if gaps and not found:
        raise InputError(f"Every row of {file_name} has a missing value ({gaps.marks}). Nothing was imported.")
    if not found:
        raise InputError(
            f"{file_name} has no rows of {expected}. They must be in that order or under a header that names each, "
            "and separated by tabs, commas or semicolons."
        )


def split_table(file_name: str, body: bytes, width: int, expected: str) -> tuple[str, Iterator[Row]]:
    """The separator that gives most rows at least `width` cells, and the rows that are not blank."""
    _, text = html_to_unicode(None, body)
    if "\0" in text:
        raise InputError(f"{file_name} is not a text table. Save it as CSV, with {expected}.")
    separator = _separator(text, width)
    return separator, _split(file_name, text, separator)


def _separator(text: str, width: int) -> str:
    """Spaces only if nothing else will do, since any title has them."""
    lines = [line for line in text[: 2**16].splitlines() if not line.startswith("#")]
    full_rows = {mark: sum(line.count(mark) >= width - 1 for line in lines) for mark in SEPARATORS}
    best = max(full_rows, key=full_rows.__getitem__)
    return best if full_rows[best] else " "


def _split(file_name: str, text: str, separator: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    try:
        for raw_cells in reader:
            if any(cells := [cell.strip() for cell in raw_cells]):
                yield Row(reader.line_num, cells)
    except csv.Error as error:
        raise line_error(file_name, reader.line_num, str(error)) from None


def _without_comments(rows: Iterator[Row], fields: Sequence[Field], is_spaced: bool) -> Iterator[Row]:
    """A comment that names the columns is a header, and to drop it could turn every row round."""
    for row in rows:
        first, *rest = row.cells
        if not first.startswith("#") or is_missing(first):
            yield row
            continue
        cells = [_COMMENT_START.sub("", first), *rest]
        words = [word for word in words_in(_COMMENT_START.sub("", " ".join(row.cells))) if heading_key(word)]
        is_split_like_the_rows = sum(map(bool, cells)) >= len(fields) and not is_spaced
        if is_split_like_the_rows and any(heading_key(cell) in field.headings for cell in cells for field in fields):
            yield Row(row.line, cells)
        elif (len(words) == len(fields) and names_all(words, fields)) or swaps_first_two(words, fields):
            yield Row(row.line, words)
