"""Reading a saved table of pairs."""

import re
from collections.abc import Callable

from ingest.imports.missing_values import Gaps, saved_language
from ingest.imports.saved_counts import saved_count
from ingest.imports.saved_tables import line_error
from ingest.imports.table_columns import Field, read_rows

MAX_FILE_BYTES = 10 * 2**20

_THOUSANDS_OR_DECIMALS = re.compile(r"\d+[.,]000")


def _language_headings(*words: str) -> frozenset[str]:
    return frozenset(word + suffix for word in words for suffix in ("", "language", "lang"))


_FIELDS = [
    Field("source", _language_headings("source", "src", "from", "outgoing", "lang1", "language1"), saved_language),
    Field("target", _language_headings("target", "tgt", "dst", "to", "incoming", "lang2", "language2"), saved_language),
    Field("pairs", frozenset({"pairs", "count", "n", "links", "domains", "numberofdomains"}), str.isdecimal),
]


def parse_pairs(file_name: str, body: bytes, notify: Callable[[str], object] = print) -> dict[tuple[str, str], int]:
    rows = list(read_rows(file_name, body, _FIELDS, gaps := Gaps()))
    written = [(line, count) for line, (_, _, count) in rows if count]
    if all(_THOUSANDS_OR_DECIMALS.fullmatch(count) for _, count in written):
        problem = f"'{written[0][1]}' could be thousands or decimals; save the counts as plain digits"
        raise line_error(file_name, written[0][0], problem)
    counts: dict[tuple[str, str], int] = {}
    lines: dict[tuple[str, str], int] = {}
    for line, cells in rows:
        try:
            source, target = (cell and _language(cell) for cell in cells[:2])
            count = saved_count(cells[2]) if cells[2] else None
            if source and target and count is not None:
                if lines.setdefault((source, target), line) != line:
                    raise ValueError(f"{source} to {target} is already on line {lines[source, target]}")
                counts[source, target] = count
        except ValueError as error:
            raise line_error(file_name, line, str(error)) from None
    gaps.tell(file_name, notify)
    return counts


def _language(text: str) -> str:
    if code := saved_language(text):
        return code
    raise ValueError(f"{text[:40]!r} is not a language code, such as de or zh-TW")
