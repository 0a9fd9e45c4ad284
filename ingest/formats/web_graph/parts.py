"""One part of a web graph, from Common Crawl's text to a table that is quick to count."""

from collections.abc import Iterable
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from ingest.formats.hosts.columns import sites_of
from ingest.formats.web_graph import sorted_runs
from ingest.formats.web_graph.lines import EDGES, VERTICES, parse

VERTEX_SCHEMA = pa.schema({"id": pa.int32(), "host": pa.string(), "domain_length": pa.uint8()})  # see `Sites`

VERTEX_BLOCK_ROWS = 2**15  # so few that a hash table of them stays in the processor's cache


def write_vertices(chunks: Iterable[bytes], path: Path) -> None:
    options = {"use_dictionary": False, "column_encoding": {"id": "DELTA_BINARY_PACKED"}, "write_statistics": ["host"]}
    with pq.ParquetWriter(path, VERTEX_SCHEMA, compression="lz4", **options) as writer:
        for lines in parse(chunks, VERTICES):
            batch = pa.record_batch([lines["id"], *sites_of(lines["name"])], schema=VERTEX_SCHEMA)
            writer.write_batch(batch, VERTEX_BLOCK_ROWS)


def write_edges(chunks: Iterable[bytes], path: Path) -> None:
    ends = ((lines["source"].to_numpy(), lines["target"].to_numpy()) for lines in parse(chunks, EDGES))
    sorted_runs.write_keys((sorted_runs.keys_of(*pair) for pair in ends), path)
