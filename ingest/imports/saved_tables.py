"""The rows of a small table as people save it. `csv.Sniffer` and DuckDB are misled by titles and comments."""

import csv
import io
import re
from collections.abc import Iterator
from typing import NamedTuple

from w3lib.encoding import html_to_unicode

from ingest.errors import InputError
from ingest.imports.missing_values import is_missing

SEPARATORS = "\t;,|"

_SPREADSHEET_ERROR = re.compile(r"#[A-Z/0]+[!?]")  # such as #DIV/0!


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> dict[int, str]:
        return {column: cell for column, cell in enumerate(self.cells) if cell}

    @property
    def is_comment(self) -> bool:
        first = self.cells[0]
        return first.startswith("#") and not (is_missing(first) or _SPREADSHEET_ERROR.fullmatch(first))


def split_table(file_name: str, body: bytes, width: int, expected: str) -> tuple[str, Iterator[Row]]:
    """The separator that gives most rows at least `width` cells, and the rows that are not blank."""
    text = text_of_table(file_name, body, expected)
    lines = [line for line in text[: 2**16].splitlines() if not line.startswith("#")]
    full_rows = {one: sum(line.count(one) >= width - 1 for line in lines) for one in SEPARATORS}
    # Spaces only if nothing else will do, since any title has them.
    separator = max(full_rows, key=full_rows.__getitem__) if any(full_rows.values()) else " "
    return separator, split_rows(file_name, text, separator)


def text_of_table(file_name: str, body: bytes, expected: str) -> str:
    _, text = html_to_unicode(None, body)
    if "\0" in text:
        raise InputError(f"{file_name} is not a text table. Save it as CSV, with {expected}.")
    return text


def split_rows(file_name: str, text: str, separator: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    try:
        for raw_cells in reader:
            if any(cells := [cell.strip() for cell in raw_cells]):
                yield Row(reader.line_num, cells)
    except csv.Error as error:
        raise line_error(file_name, reader.line_num, str(error)) from None


def line_error(file_name: str, line: int, problem: str) -> InputError:
    return InputError(f"{file_name}, line {line}: {problem}. Nothing was imported.")


def heading_key(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.lower())
