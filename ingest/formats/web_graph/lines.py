"""The gzipped lines in which Common Crawl publishes a graph and its ranks, as Arrow batches."""

import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
from isal import igzip
from isal.igzip_lib import IsalError
from pyarrow import csv

from ingest.formats.archives.decompression import ChunkStream
from ingest.formats.archives.record import UnusableFileError

_TEXT_BYTES = 2**22  # parsed at a time
_MAX_LINE_BYTES = 2**16
_MAX_ID = 2**31 - 1
_TABS = csv.ParseOptions(delimiter="\t", quote_char=False)

_WHOLE, _REAL, _TEXT = pa.int32(), pa.float64(), pa.string()
# They are used only to find the line that Arrow refused.
_PATTERNS = {_WHOLE: "([0-9]{1,10})", _REAL: r"[-+]?[0-9.]+(?:[eE][-+]?[0-9]+)?", _TEXT: r"[^\t\udc80-\udcff]*"}


class Lines(NamedTuple):
    what: str
    columns: dict[str, pa.DataType]


VERTICES = Lines("vertex", {"id": _WHOLE, "name": _TEXT})
DOMAIN_VERTICES = Lines("vertex", {**VERTICES.columns, "hosts": _WHOLE})
EDGES = Lines("edge", {"source": _WHOLE, "target": _WHOLE})

_RANK_HEADINGS = [b"#harmonicc_pos", b"#harmonicc_val", b"#pr_pos", b"#pr_val", b"#host_rev"]
_RANKS = {"harmonic_rank": _WHOLE, "harmonic": _REAL, "pagerank_rank": _WHOLE, "pagerank": _REAL, "name": _TEXT}


def parse(chunks: Iterable[bytes], lines: Lines) -> Iterator[pa.RecordBatch]:
    return _parsed(_whole_lines(chunks), lines)


def parse_ranks(chunks: Iterable[bytes]) -> Iterator[pa.RecordBatch]:
    """With the columns of `_RANKS`, and `hosts` unless the release is an early one. A name's labels are reversed."""
    texts = _whole_lines(chunks)
    header, _, first = bytes(next(texts, b"")).partition(b"\n")
    if (headings := header.split()) not in (_RANK_HEADINGS, [*_RANK_HEADINGS, b"#n_hosts"]):
        raise UnusableFileError(f"is no file of ranks: it starts with {header[:80].decode(errors='replace')!a}")
    columns = _RANKS if headings == _RANK_HEADINGS else _RANKS | {"hosts": _WHOLE}
    yield from _parsed(filter(None, chain([memoryview(first)], texts)), Lines("rank", columns))


def _parsed(texts: Iterable[memoryview], lines: Lines) -> Iterator[pa.RecordBatch]:
    reading = csv.ReadOptions(use_threads=False, column_names=list(lines.columns), block_size=2 * _TEXT_BYTES)
    converting = csv.ConvertOptions(column_types=lines.columns, null_values=[])
    for text in texts:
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


def _bad_line(text: memoryview, lines: Lines) -> UnusableFileError:
    pattern = re.compile("\t".join(_PATTERNS[kind] for kind in lines.columns.values()))

    def is_bad(line: str) -> bool:
        found = pattern.fullmatch(line)
        return not found or any(int(number) > _MAX_ID for number in found.groups())

    decoded = (line.decode(errors="surrogateescape") for line in bytes(text).splitlines() if line)
    return UnusableFileError(f"has a line that is no {lines.what}: {next(filter(is_bad, decoded), '')[:80]!a}")
