"""The page table: one Parquet file for each shard, one row for each page, in the archive's order."""

from collections.abc import Iterable
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from ingest.reading.batches import batches, packed_size
from ingest.reading.page import Page, Script, Site

_CONVERTED_BYTES = 2**20  # Python objects are large, Arrow's arrays small
_ROW_GROUP_BYTES = 2**24

SCHEMA = pa.schema(
    {
        "url": pa.string(),
        "host": pa.string(),
        "domain": pa.string(),
        "language": pa.string(),
        "confidence": pa.float32(),
        "links": pa.list_(pa.struct({name: pa.string() for name in Site._fields})),
        "invalid_links": pa.int32(),
        "scripts": pa.list_(pa.struct({name: pa.string() for name in Script._fields})),
        "inline": pa.list_(pa.string()),
    }
)


def write_page_table(pages: Iterable[Page], path: Path) -> None:
    converted = (
        pa.record_batch(list(zip(*rows, strict=True)), schema=SCHEMA)
        for rows in batches(pages, packed_size, _CONVERTED_BYTES)
    )
    with pq.ParquetWriter(path, SCHEMA, compression="zstd") as writer:
        for row_group in batches(converted, lambda batch: batch.nbytes, _ROW_GROUP_BYTES):
            writer.write_table(pa.Table.from_batches(row_group))
