"""The records of a WARC, WAT or ARC file. warcio's own iterator hides cut files."""

import io
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from warcio.exceptions import ArchiveLoadFailed
from warcio.limitreader import LimitReader
from warcio.recordloader import ArcWarcRecordLoader

from ingest.reading.headers import read_fields
from ingest.reading.page import MAX_PAGE_BYTES
from ingest.reading.unzip import BrokenGzipError, unzipped

_MAX_HEADER_BYTES = 2**18
_MAX_LENGTH_DIGITS = 100  # int() refuses thousands
_ARC_LENGTH_SLACK = 64
_ARC_HEADER = re.compile(rb"[a-z]{2,12}:\S.{0,8000} \S{1,45} \d{8,16} \S{1,200} -?\d+\s*\Z", re.IGNORECASE)
_HTTP_LENGTH = re.compile(rb"^content-length: *(\d{1,10})\b.*?\n\r?\n", re.IGNORECASE | re.MULTILINE | re.DOTALL)
_WARC_VERSIONS = (b"WARC/1.0", b"WARC/1.1", b"WARC/0.17", b"WARC/0.18")
_NO_RECORD = "(the file is cut, or a length is wrong)"
_arc_loader = ArcWarcRecordLoader(arc2warc=False)


class UnusableFileError(Exception):
    """The file holds nothing to count. The message completes a sentence that starts with its name."""


class DamagedArchiveError(Exception):
    """The file is cut or corrupt from here on. The records before this one were whole."""


class Record(NamedTuple):
    type: str
    url: str
    content_type: str
    identified_type: str | None
    block: bytes  # only its start, when the record is too large
    too_large: bool
    date: str = ""  # as written


def read_records(chunks: Iterable[bytes]) -> Iterator[Record]:
    stream = unzipped(chunks)
    try:
        line = _next_line(stream)
        if line.startswith(b"WARC/"):
            yield from _warc_records(stream, line)
        elif _ARC_HEADER.match(line):
            yield from _arc_records(stream, line)
        else:
            raise UnusableFileError("is not a WARC, WAT or ARC archive" if line else "is empty")
    except BrokenGzipError as error:
        raise DamagedArchiveError(str(error)) from None


def _warc_records(stream: io.BufferedReader, line: bytes) -> Iterator[Record]:
    while line:
        offset = stream.tell() - len(line)
        if not line.upper().startswith(_WARC_VERSIONS):
            raise _damage("no record starts", offset, _NO_RECORD)
        field = read_fields(stream, _MAX_HEADER_BYTES).get
        length = _valid_length(field("content-length", ""), offset)
        yield Record(
            field("warc-type", ""),
            _target_url(field("warc-target-uri", "")),
            field("content-type", ""),
            field("warc-identified-payload-type"),
            _read_block(stream, length, offset),
            length > MAX_PAGE_BYTES,
            field("warc-date", ""),
        )
        line = _next_line(stream)


def _target_url(written: str) -> str:
    """Wget 1.19 wrote it in angle brackets, and some crawlers leave spaces in."""
    return (written[1:-1] if written.startswith("<") and written.endswith(">") else written).replace(" ", "%20")


def _arc_records(stream: io.BufferedReader, line: bytes) -> Iterator[Record]:
    """Real ARC files state lengths that are off by a few bytes, so the next header ends a record."""
    while line:
        offset = stream.tell() - len(line)
        head, length = _read_arc_head(stream, line, offset)
        certain = max(0, length - _ARC_LENGTH_SLACK)
        block = _read_block(stream, certain, offset)
        tail, expected_tail = b"", length - certain
        try:
            while (line := stream.readline(_MAX_HEADER_BYTES)) and not _ARC_HEADER.match(line):
                tail += line
                if len(tail) > expected_tail + _ARC_LENGTH_SLACK:
                    raise _damage("the length of the record", offset, "is wrong")
        except BrokenGzipError:
            if len(tail) >= expected_tail:
                yield head._replace(block=block + tail)
            raise
        block += tail
        if not line and len(tail) < expected_tail and not _holds_whole_body(block):
            raise _damage("the record", offset, "is cut")
        yield head._replace(block=block)
        if not line and len(tail) > expected_tail and not tail.endswith(b"\n"):
            raise _damage("the header after the record", offset, "is cut")


def _holds_whole_body(response: bytes) -> bool:
    stated = _HTTP_LENGTH.search(response, endpos=_MAX_HEADER_BYTES)
    return stated is not None and len(response) - stated.end() >= int(stated[1])


def _next_line(stream: io.BufferedReader) -> bytes:
    while (line := stream.readline(_MAX_HEADER_BYTES)).isspace():
        pass
    return line


def _read_arc_head(stream: io.BufferedReader, first_line: bytes, offset: int) -> tuple[Record, int]:
    """The record with no block yet, and the length that it states."""
    bounded = LimitReader(stream, _MAX_HEADER_BYTES)
    try:
        head = _arc_loader.parse_record_stream(bounded, first_line, "arc", no_record_parse=True)
    except ArchiveLoadFailed:
        raise _damage("no record starts", offset, _NO_RECORD) from None
    field = head.rec_headers.get_header
    _valid_length(field("length"), offset)
    too_large = head.length > MAX_PAGE_BYTES
    return Record(
        head.rec_type, field("uri"), head.content_type, None, b"", too_large, field("archive-date")
    ), head.length


def _valid_length(written: str, offset: int) -> int:
    if not written.isdecimal() or len(written) > _MAX_LENGTH_DIGITS:
        raise _damage("the record", offset, "has no valid length")
    return int(written)


def _read_block(stream: io.BufferedReader, length: int, offset: int) -> bytes:
    block = stream.read(min(length, MAX_PAGE_BYTES))
    missing = length - len(block)
    while missing and (skipped := stream.read(min(missing, 2**20))):
        missing -= len(skipped)
    if missing:
        raise _damage("the record", offset, "is cut")
    return block


def _damage(subject: str, offset: int, fault: str) -> DamagedArchiveError:
    return DamagedArchiveError(f"{subject} at uncompressed byte {offset} {fault}")
