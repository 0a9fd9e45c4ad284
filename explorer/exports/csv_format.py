import codecs
import csv
import io
from collections.abc import Iterable, Iterator, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from studies.tables.selection import Selection

_FORMULA_START = r"^([=+\-@\t\r])"


def csv_chunks(selection: Selection) -> Iterator[bytes]:
    """The first chunk comes only once the query has run, so that a failure can still be reported as one."""
    chunks = map(_rows, selection.batches())
    first = _lines([[column.name for column in selection.table.columns]]) + next(chunks, b"")
    # Excel takes a file for UTF-8 only if it has a byte order mark, which trips up plainer readers. Hosts and
    # URLs are kept in ASCII, so only short tables of names and sentences ever need one.
    yield first if first.isascii() else codecs.BOM_UTF8 + first
    yield from chunks


def _rows(batch: pa.RecordBatch) -> bytes:
    return _lines(zip(*(_cells(column).to_pylist() for column in batch.columns), strict=True))


def _cells(column: pa.Array) -> pa.Array:
    if pa.types.is_string(column.type):  # a spreadsheet would run such text, quoted or not
        return pc.replace_substring_regex(column, _FORMULA_START, r"'\1")
    return column.cast(pa.string()) if pa.types.is_boolean(column.type) else column


def _lines(rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()
