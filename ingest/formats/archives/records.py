"""The records of a WARC, WAT or ARC file, or of all those in a WACZ. warcio's own iterator hides cut files."""

import io
from collections.abc import Callable, Iterable, Iterator

from ingest.formats.archives.arc import arc_records, is_arc_header
from ingest.formats.archives.decompression import BrokenPackingError, decompressed, peek
from ingest.formats.archives.headers import MAX_HEADER_BYTES, read_fields, read_line
from ingest.formats.archives.record import (
    NO_RECORD,
    DamagedArchiveError,
    Record,
    UnusableFileError,
    damage,
    read_block,
    target_url,
    valid_length,
)
from ingest.formats.archives.wacz import ZIP_MAGIC, packed_archives
from ingest.formats.page import MAX_PAGE_BYTES

_WARC_VERSIONS = (b"WARC/1.0", b"WARC/1.1", b"WARC/0.17", b"WARC/0.18")
_MOST_NESTED_PACKAGES = 2  # a collection comes as a WACZ of its crawls' WACZ files
_EMPTY = "is empty"


def read_records(
    chunks: Iterable[bytes], end_member: Callable[[bool], None] = lambda is_damaged: None, packages: int = 0
) -> Iterator[Record]:
    """`end_member` is told when an archive in a package ends. `packages` is how many lie around these bytes."""
    try:
        head, whole = peek(chunks, len(ZIP_MAGIC))
        if head.startswith(ZIP_MAGIC) and packages < _MOST_NESTED_PACKAGES:
            yield from _packed_records(whole, end_member, packages + 1)
            return
        stream = decompressed(whole)
        line = _next_line(stream)
        if line.startswith(b"WARC/"):
            yield from _warc_records(stream, line)
        elif is_arc_header(line):
            yield from arc_records(stream, line)
        else:
            raise UnusableFileError("is not a WARC, WAT, ARC or WACZ archive" if line else _EMPTY)
    except BrokenPackingError as error:
        raise DamagedArchiveError(str(error)) from None


def _packed_records(chunks: Iterator[bytes], end_member: Callable[[bool], None], packages: int) -> Iterator[Record]:
    """A damaged archive does not cost the ones after it."""
    faults: dict[str, str] = {}
    name = ""
    try:
        for name, content in packed_archives(chunks):
            try:
                yield from read_records(content, end_member, packages)
            except DamagedArchiveError as error:
                faults.setdefault(name, f"in {name[:200]!r}, {error}")
            except UnusableFileError as error:
                if str(error) != _EMPTY:
                    faults.setdefault(name, f"{name[:200]!r} {error}")
            end_member(name in faults)
    except BrokenPackingError as error:
        faults[name] = str(error)  # the cause of whatever was wrong with its last archive
    if faults:
        raise DamagedArchiveError(next(iter(faults.values())))
    if not name:
        raise UnusableFileError("is a zip with no WARC, WAT or ARC file in it")


def _warc_records(stream: io.BufferedReader, line: bytes) -> Iterator[Record]:
    while line:
        offset = stream.tell() - len(line)
        if not line.upper().startswith(_WARC_VERSIONS):
            raise damage("no record starts", offset, NO_RECORD)
        field = read_fields(stream, MAX_HEADER_BYTES).get
        length = valid_length(field("content-length", ""), offset)
        yield Record(
            field("warc-type", ""),
            target_url(field("warc-target-uri", "")),
            field("content-type", ""),
            field("warc-identified-payload-type"),
            read_block(stream, length, offset),
            length > MAX_PAGE_BYTES,
            field("warc-date", ""),
            field("warc-payload-digest", ""),
            field("warc-segment-number") is not None,
            field("warc-profile", ""),
            field("warc-refers-to-target-uri", ""),
            field("warc-refers-to-date", ""),
            field("warc-record-id", ""),
            field("warc-concurrent-to", ""),
            field("warc-resource-type", ""),
        )
        line = _next_line(stream)


def _next_line(stream: io.BufferedReader) -> bytes:
    while (line := read_line(stream)).isspace():
        pass
    return line
