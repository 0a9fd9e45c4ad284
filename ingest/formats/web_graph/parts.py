"""One part of a web graph, from Common Crawl's text to a table that is quick to count."""

import io
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from isal import igzip
from isal.igzip_lib import IsalError
from pyarrow import csv

from ingest.formats.archives.decompression import ChunkStream
from ingest.formats.archives.record import UnusableFileError
from ingest.formats.hosts.columns import sites_of
from ingest.formats.web_graph import sorted_runs

VERTEX_SCHEMA = pa.schema({"id": pa.int32(), "host": pa.string(), "domain_length": pa.uint8()})  # see `Sites`

VERTEX_BLOCK_ROWS = 2**15  # so few that a hash table of them stays in the processor's cache

_TEXT_BYTES = 2**22  # parsed at a time
_MAX_LINE_BYTES = 2**16
_MAX_ID = 2**31 - 1
_TABS = csv.ParseOptions(delimiter="\t", quote_char=False)


class _Lines(NamedTuple):
    what: str
    columns: dict[str, pa.DataType]
    pattern: re.Pattern[str]  # with a group for each id. It is used only to find the line that Arrow refused.


_VERTICES = _Lines("vertex", {"id": pa.int32(), "name": pa.string()}, re.compile(r"(\d{1,10})\t[^\t\udc80-\udcff]*"))
_EDGES = _Lines("edge", {"source": pa.int32(), "target": pa.int32()}, re.compile(r"([0-9]{1,10})\t([0-9]{1,10})"))


def write_vertices(chunks: Iterable[bytes], path: Path) -> None:
    options = {"use_dictionary": False, "column_encoding": {"id": "DELTA_BINARY_PACKED"}, "write_statistics": ["host"]}
    with pq.ParquetWriter(path, VERTEX_SCHEMA, compression="lz4", **options) as writer:
        for lines in _parsed(chunks, _VERTICES):
            batch = pa.record_batch([lines["id"], *sites_of(lines["name"])], schema=VERTEX_SCHEMA)
            writer.write_batch(batch, VERTEX_BLOCK_ROWS)


def write_edges(chunks: Iterable[bytes], path: Path) -> None:
    ends = ((lines["source"].to_numpy(), lines["target"].to_numpy()) for lines in _parsed(chunks, _EDGES))
    sorted_runs.write_keys((sorted_runs.keys_of(*pair) for pair in ends), path)


def _parsed(chunks: Iterable[bytes], lines: _Lines) -> Iterator[pa.RecordBatch]:
    reading = csv.ReadOptions(use_threads=False, column_names=list(lines.columns), block_size=2 * _TEXT_BYTES)
    converting = csv.ConvertOptions(column_types=lines.columns, null_values=[])
    for text in _whole_lines(chunks):
        try:
            table = csv.read_csv(pa.BufferReader(pa.py_buffer(text)), reading, _TABS, converting)
        except pa.ArrowInvalid:
            raise _bad_line(text, lines) from None
        for batch in table.to_batches():
            if any(pc.min(ids).as_py() < 0 for ids in batch.columns if len(ids) and ids.type == pa.int32()):
                raise _bad_line(text, lines)
            yield batch


def _whole_lines(chunks: Iterable[bytes]) -> Iterator[memoryview]:
    """Each piece takes the place of the one before, since copying billions of lines costs a third of parsing them."""
    buffer, compressed = memoryview(bytearray(_TEXT_BYTES + _MAX_LINE_BYTES)), ChunkStream(iter(chunks))
    try:
        with igzip.open(io.BufferedReader(compressed)) as text:  # type: ignore[no-untyped-call]
            while size := text.readinto(buffer[:_TEXT_BYTES]):
                if len(rest := text.readline(_MAX_LINE_BYTES)) == _MAX_LINE_BYTES:
                    raise UnusableFileError(f"has a line of over {_MAX_LINE_BYTES:,} bytes")
                buffer[size : size + len(rest)] = rest
                yield buffer[: size + len(rest)]
            if not compressed.tell():  # even a part with no lines has a gzip header
                raise EOFError
    except EOFError:
        raise UnusableFileError(f"is damaged: the file is cut at byte {compressed.tell()}") from None
    except (igzip.BadGzipFile, IsalError):  # type: ignore[misc]  # its stub declares an instance, not a class
        raise UnusableFileError("is damaged: it is no gzip data, or that is corrupt") from None


def _bad_line(text: memoryview, lines: _Lines) -> UnusableFileError:
    def is_bad(line: str) -> bool:
        found = lines.pattern.fullmatch(line)
        return not found or any(int(number) > _MAX_ID for number in found.groups())

    decoded = (line.decode(errors="surrogateescape") for line in bytes(text).splitlines() if line)
    return UnusableFileError(f"has a line that is no {lines.what}: {next(filter(is_bad, decoded), '')[:80]!a}")
