"""Pages by host and language, counted from a crawl's columnar index or from a file that someone saved."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from numpy.typing import NDArray

from ingest.errors import InputError
from ingest.formats.hosts.columns import reversed_labels, sites_of
from ingest.formats.hosts.urls import site_of_typed
from ingest.formats.language.codes import UNKNOWN
from ingest.imports.missing_values import Gaps, is_missing, saved_language
from ingest.imports.saved_tables import heading_key, line_error
from ingest.imports.table_columns import Field, read_rows
from ingest.network.ranged_parquet import expect_columns, open_parquet

DIRECTORY_SCHEMA = pa.schema({"host": pa.string(), "language": pa.string(), "pages": pa.int64()})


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


def count_parquet(file_name: str, file: IO[bytes], gaps: Gaps) -> Iterator[pa.Table]:
    """Reads two columns only. An index holds IP addresses and pages with no language, which are passed over."""
    try:
        parquet = open_parquet(file)
        columns = columns_of(file_name, parquet)
        expect_columns(file, parquet.metadata, columns)
        for row_group in range(parquet.num_row_groups):
            rows = parquet.read_row_group(row_group, columns=columns, use_threads=False)
            groups = rows.group_by(columns, use_threads=False).aggregate([([], "count_all")])
            names, codes = (groups[name].cast(pa.string()).fill_null("").combine_chunks() for name in columns)
            yield _by_host_and_language(names, codes, groups["count_all"].to_numpy(), gaps)
    except (pa.ArrowException, OSError) as error:
        if getattr(error, "errno", None):  # the disk's fault, not the file's
            raise
        raise InputError(f"{file_name} is not a readable Parquet file.") from None


def _by_host_and_language(
    names: pa.StringArray, codes: pa.StringArray, pages: NDArray[np.int64], gaps: Gaps
) -> pa.Table:
    coded = codes.dictionary_encode()
    cells, places = [cell.strip() for cell in coded.dictionary.to_pylist()], coded.indices.to_numpy()
    for cell, count in zip(cells, np.bincount(places, pages), strict=True):
        if is_missing(cell):
            gaps[cell] += int(count)
    languages = pa.array([None if is_missing(cell) else _primary_language(cell) for cell in cells], pa.string())
    hosts = reversed_labels(sites_of(reversed_labels(names)).hosts)
    rows = pa.table([hosts, languages.take(places), pages], schema=DIRECTORY_SCHEMA).drop_null()
    totals = rows.group_by(["host", "language"], use_threads=False).aggregate([("pages", "sum")])
    return totals.rename_columns(DIRECTORY_SCHEMA.names)


def columns_of(file_name: str, parquet: pq.ParquetFile) -> list[str]:
    """That of hosts, and that of languages."""
    return [_column(file_name, parquet.schema_arrow.names, field) for field in _FIELDS]


def _column(file_name: str, names: list[str], field: Field) -> str:
    if matches := list(filter(field.is_named, names)):
        return min(matches, key=lambda name: heading_key(name) != field.name)
    raise InputError(f"{file_name} has no column named {field.name}.")


def count_text(file_name: str, body: bytes, gaps: Gaps) -> pa.Table:
    pages: Counter[tuple[str, str]] = Counter()
    for line, (name, code) in read_rows(file_name, body, _FIELDS, gaps):
        host, language = name and _host(name), code and _primary_language(code)
        if name and not host:
            raise line_error(file_name, line, f"{name[:80]!r} is not a host name")
        if code and not language:
            raise line_error(file_name, line, f"{code[:40]!r} is not a language code, such as de")
        if host and language:
            pages[host, language] += 1
    rows = [(*key, count) for key, count in pages.items()]
    return pa.Table.from_struct_array(pa.array(rows, pa.struct(DIRECTORY_SCHEMA)))


def write_part(tables: Iterable[pa.Table], path: Path) -> int:
    entries = 0
    with pq.ParquetWriter(path, DIRECTORY_SCHEMA, compression="zstd") as writer:
        for table in tables:
            if rows := table.filter(pc.field("language") != UNKNOWN):
                writer.write_table(rows)
                entries += len(rows)
    return entries
