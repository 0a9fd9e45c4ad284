import codecs
import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import IO
from urllib.parse import quote

import pyarrow as pa
import pyarrow.compute as pc

from studies.builds.reader import OpenBuild
from studies.tables import reading
from studies.tables.declaration import Query
from studies.tables.selection import Selection

_FORMULA_START = r"^([=+\-@])"
_CONTROL = r"[\x00-\x1f\x7f-\x9f]"
_BEYOND_ASCII = r"[^\x00-\x9f]"  # once control characters are encoded


def csv_chunks(selection: Selection) -> Iterator[bytes]:
    """The first chunk comes only once the query has run, so that nothing is written if it fails."""
    return _chunks([column.name for column in selection.columns], selection.build, selection.ordered_query)


def csv_writer(selection: Selection) -> Callable[[IO[bytes]], None]:
    """Gives the same bytes in another process. Who may see them is settled by now."""
    names = [column.name for column in selection.columns]
    return partial(_write, names, selection.build.for_another_process(), selection.ordered_query)


def _write(names: list[str], build: OpenBuild, query: Query, file: IO[bytes]) -> None:
    file.writelines(_chunks(names, build, query))


def _chunks(names: list[str], build: OpenBuild, query: Query) -> Iterator[bytes]:
    batches = reading.stream(build, query)
    opening = list(islice(batches, 2))
    first = b"".join([_lines([names]), *map(_rows, opening)])
    # Excel takes a file for UTF-8 only if it has a byte order mark, which trips up plainer readers.
    needs_mark = not first.isascii() or (len(opening) == 2 and _goes_beyond_ascii(build, query, opening[0].schema))
    yield codecs.BOM_UTF8 + first if needs_mark else first
    yield from map(_rows, batches)


def _goes_beyond_ascii(build: OpenBuild, query: Query, schema: pa.Schema) -> bool:
    tests = [f"regexp_matches(\"{one.name}\", '{_BEYOND_ASCII}')" for one in schema if pa.types.is_string(one.type)]
    sql = f"SELECT 1 FROM ({query.sql}) WHERE {' OR '.join(tests) or 'false'} LIMIT 1"
    return any(batch.num_rows for batch in reading.stream(build, replace(query, sql=sql)))


def _rows(batch: pa.RecordBatch) -> bytes:
    return _lines(zip(*(_cells(column).to_pylist() for column in batch.columns), strict=True))


def _cells(column: pa.Array) -> pa.Array:
    if pa.types.is_string(column.type):  # a spreadsheet would run such text, quoted or not
        return pc.replace_substring_regex(_without_controls(column), _FORMULA_START, r"'\1")
    return column.cast(pa.string()) if pa.types.is_boolean(column.type) else column


def _without_controls(texts: pa.Array) -> pa.Array:
    """A terminal would obey them, and some readers of CSV stop at them. They are written as in a URL."""
    if not pc.any(pc.match_substring_regex(texts, _CONTROL)).as_py():
        return texts
    return pa.array([text and re.sub(_CONTROL, lambda found: quote(found[0]), text) for text in texts.to_pylist()])


def _lines(rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()
