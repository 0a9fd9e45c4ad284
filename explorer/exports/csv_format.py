import codecs
import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import IO
from urllib.parse import quote

import duckdb
import pyarrow as pa
import pyarrow.compute as pc

from studies.builds.reader import OpenBuild
from studies.tables import reading
from studies.tables.declaration import Query, identifier
from studies.tables.selection import Selection

_FORMULA_START = r"^([=+\-@])"
_CONTROL = r"[\x00-\x1f\x7f-\x9f]"
_BEYOND_ASCII = r"[^\x00-\x9f]"  # once control characters are encoded
_BATCH_ROWS = 10_000
# DuckDB's types of number. Arrow would round or refuse the others, so their digits travel as bytes.
_NUMBERS = re.compile(r"u?(tiny|small|big)int|u?integer|double")
_OTHER_NUMBERS = {"hugeint", "uhugeint", "bignum", "decimal", "float"}


def csv_writer(selection: Selection) -> Callable[[IO[bytes]], None]:
    """Works in another process too. Who may see them is settled by now."""
    names = [column.name for column in selection.columns]
    return partial(_write, names, selection.build.for_another_process(), selection.ordered_query)


def write_unmarked(rows: duckdb.DuckDBPyRelation, file: IO[bytes]) -> bytes:
    """Any query's rows. Gives the byte order mark that belongs before them, if any: a second run might differ."""
    cells = ", ".join(_as_cell(f"#{place}", kind.id) for place, kind in enumerate(rows.types, 1))
    needs_mark = False
    for chunk in chain([_heading(rows.columns)], map(_rows, rows.project(cells).to_arrow_reader(_BATCH_ROWS))):
        needs_mark |= not chunk.isascii()
        file.write(chunk)
    return codecs.BOM_UTF8 * needs_mark


def _as_cell(column: str, kind: str) -> str:
    """Whatever is no number becomes text, which is guarded."""
    if _NUMBERS.fullmatch(kind):
        return column
    return f"encode({column}::VARCHAR)" if kind in _OTHER_NUMBERS else f"{column}::VARCHAR"


def _write(names: list[str], build: OpenBuild, query: Query, file: IO[bytes]) -> None:
    file.writelines(_chunks(names, build, query))


def _chunks(names: list[str], build: OpenBuild, query: Query) -> Iterator[bytes]:
    """The first comes only once the query has run, so that nothing is written if it fails."""
    batches = reading.stream(build, query)
    opening = list(islice(batches, 2))
    first = b"".join([_heading(names), *map(_rows, opening)])
    # Excel takes a file for UTF-8 only if it has a byte order mark, which trips up plainer readers.
    needs_mark = not first.isascii() or (len(opening) == 2 and _goes_beyond_ascii(build, query, opening[0].schema))
    yield codecs.BOM_UTF8 + first if needs_mark else first
    yield from map(_rows, batches)


def _goes_beyond_ascii(build: OpenBuild, query: Query, schema: pa.Schema) -> bool:
    texts = [identifier(one.name) for one in schema if pa.types.is_string(one.type)]
    tests = [f"regexp_matches({text}, '{_BEYOND_ASCII}')" for text in texts]
    sql = f"SELECT 1 FROM ({query.sql}) WHERE {' OR '.join(tests) or 'false'} LIMIT 1"
    return any(batch.num_rows for batch in reading.stream(build, replace(query, sql=sql)))


def _heading(names: Sequence[str]) -> bytes:
    return _lines([_cells(pa.array(names, pa.string())).to_pylist()])


def _rows(batch: pa.RecordBatch) -> bytes:
    return _lines(zip(*(_cells(column).to_pylist() for column in batch.columns), strict=True))


def _cells(column: pa.Array) -> pa.Array:
    if pa.types.is_string(column.type):  # a spreadsheet would run such text, quoted or not
        return pc.replace_substring_regex(_without_controls(column), _FORMULA_START, r"'\1")
    return column.cast(pa.string()) if column.type in (pa.bool_(), pa.binary()) else column


def _without_controls(texts: pa.Array) -> pa.Array:
    """A terminal would obey them, and some readers of CSV stop at them. They are written as in a URL."""
    if not pc.any(pc.match_substring_regex(texts, _CONTROL)).as_py():
        return texts
    return pa.array([text and re.sub(_CONTROL, lambda found: quote(found[0]), text) for text in texts.to_pylist()])


def _lines(rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()
