"""The page table: one Parquet file for each shard, one row for each page or revisit, in the archive's order."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import IO, Any, get_args, get_origin, get_type_hints

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from ingest.formats.batches import batches, packed_size
from ingest.formats.page import Page

_CONVERTED_BYTES = 2**20  # Python objects are large, Arrow's arrays small
_ROW_GROUP_BYTES = 2**24

_SCALARS = {str: pa.string(), int: pa.int32(), float: pa.float32(), bool: pa.bool_()}


def _arrow_type(hint: Any) -> pa.DataType:
    if get_origin(hint) is list:
        return pa.list_(_arrow_type(get_args(hint)[0]))
    if get_args(hint):  # X | None, and any cell may be null
        return _arrow_type(get_args(hint)[0])
    return _SCALARS.get(hint) or pa.struct({name: _arrow_type(part) for name, part in get_type_hints(hint).items()})


SCHEMA = pa.schema(_arrow_type(Page))


def write_page_table(pages: Iterable[Page], path: Path) -> None:
    converted = (
        pa.record_batch(list(zip(*rows, strict=True)), schema=SCHEMA)
        for rows in batches(pages, packed_size, _CONVERTED_BYTES)
    )
    with pq.ParquetWriter(path, SCHEMA, compression="zstd") as writer:
        for row_group in batches(converted, lambda batch: batch.nbytes, _ROW_GROUP_BYTES):
            writer.write_table(pa.Table.from_batches(row_group))


def copy_runs(source: IO[bytes], lengths: Sequence[int], kept: Sequence[bool], path: Path) -> None:
    """Takes the rows as runs of these lengths, and copies those that are kept."""
    is_wanted, start = np.repeat(kept, lengths), 0
    with pq.ParquetFile(source) as table, pq.ParquetWriter(path, table.schema_arrow, compression="zstd") as writer:
        for group in range(table.num_row_groups):
            stop = start + table.metadata.row_group(group).num_rows
            if is_wanted[start:stop].any():
                writer.write_table(table.read_row_group(group).filter(is_wanted[start:stop]))
            start = stop


def count_rows(path: Path) -> tuple[int, int]:
    """Its pages, and its revisits."""
    with pq.ParquetFile(path) as table:
        pages = sum(batch.column(0).null_count for batch in table.iter_batches(columns=["revisit.not_modified"]))
        return pages, table.metadata.num_rows - pages
