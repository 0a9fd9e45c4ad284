"""Pages by host and language, counted from a crawl's columnar index or from a file that someone saved."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO

import pyarrow as pa
import pyarrow.parquet as pq

from ingest.errors import InputError
from ingest.imports.missing_values import Gaps, is_missing, saved_language
from ingest.imports.saved_tables import read_rows
from ingest.imports.table_layout import Field, heading_key, line_error
from ingest.reading.language_codes import UNKNOWN
from ingest.reading.urls import site_of_typed
from ingest.sources.network.ranged_parquet import expect_columns, open_parquet

DIRECTORY_SCHEMA = pa.schema({"host": pa.string(), "language": pa.string(), "pages": pa.int64()})

Pages = Counter[tuple[str, str]]  # by host and language


def _host(text: str) -> str | None:
    site = site_of_typed(text)
    return site.host if site else None


def _primary_language(text: str) -> str | None:
    """Common Crawl lists up to three languages, the main one first. Detectors know no regions."""
    code = saved_language(text.partition(",")[0])
    return code and code.partition("-")[0]


_FIELDS = [
    Field("host", frozenset({"host", "hostname", "urlhostname", "domain", "site"}), _host),
    Field("language", frozenset({"language", "lang", "languagecode", "contentlanguages"}), _primary_language),
]


def count_parquet(file_name: str, file: IO[bytes], gaps: Gaps) -> Iterator[Pages]:
    """Reads two columns only. An index holds IP addresses and pages with no language, which are passed over."""
    try:
        parquet = open_parquet(file)
        columns = [_column(file_name, parquet.schema_arrow.names, field) for field in _FIELDS]
        expect_columns(file, parquet.metadata, columns)
        for row_group in range(parquet.num_row_groups):
            rows = parquet.read_row_group(row_group, columns=columns, use_threads=False)
            groups = rows.group_by(columns, use_threads=False).aggregate([([], "count_all")])
            pages: Pages = Counter()
            for name, code, count in zip(*(groups[c].to_pylist() for c in [*columns, "count_all"]), strict=True):
                if is_missing(cell := "" if code is None else str(code).strip()):
                    gaps[cell] += count
                elif (host := _host(str(name))) and (language := _primary_language(cell)):
                    pages[host, language] += count
            yield pages
    except (pa.ArrowException, OSError) as error:
        if getattr(error, "errno", None):  # the disk's fault, not the file's
            raise
        raise InputError(f"{file_name} is not a readable Parquet file.") from None


def _column(file_name: str, names: list[str], field: Field) -> str:
    if matches := [name for name in names if heading_key(name) in field.headings]:
        return min(matches, key=lambda name: heading_key(name) != field.name)
    raise InputError(f"{file_name} has no column named {field.name}.")


def count_text(file_name: str, body: bytes, gaps: Gaps) -> Pages:
    pages: Pages = Counter()
    for line, (name, code) in read_rows(file_name, body, _FIELDS, gaps):
        host, language = name and _host(name), code and _primary_language(code)
        if name and not host:
            raise line_error(file_name, line, f"{name[:80]!r} is not a host name")
        if code and not language:
            raise line_error(file_name, line, f"{code[:40]!r} is not a language code, such as de")
        if host and language:
            pages[host, language] += 1
    return pages


def write_part(batches: Iterable[Pages], path: Path) -> int:
    entries = 0
    with pq.ParquetWriter(path, DIRECTORY_SCHEMA, compression="zstd") as writer:
        for pages in batches:
            if rows := [(*key, count) for key, count in pages.items() if key[1] != UNKNOWN]:
                writer.write_batch(pa.record_batch(list(zip(*rows, strict=True)), schema=DIRECTORY_SCHEMA))
                entries += len(rows)
    return entries
