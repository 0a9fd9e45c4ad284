"""The records of an ARC file. Real ones state lengths that are off by a few bytes, so the next header ends a record."""

import io
import re
from collections.abc import Iterator

from warcio.exceptions import ArchiveLoadFailed
from warcio.limitreader import LimitReader
from warcio.recordloader import ArcWarcRecordLoader

from ingest.formats.archives.decompression import BrokenPackingError
from ingest.formats.archives.headers import MAX_HEADER_BYTES, read_line
from ingest.formats.archives.record import NO_RECORD, Record, damage, read_block, valid_length
from ingest.formats.page import MAX_PAGE_BYTES

_LENGTH_SLACK = 64
_HTTP_HEAD_BYTES = 2**18
_HEADER = re.compile(rb"[a-z]{2,12}:\S.* \S{1,45} \d{8,16} \S{1,200} -?\d+\s*\Z", re.IGNORECASE)
_USUAL_SCHEMES = (b"http://", b"https://", b"ftp://", b"dns:", b"filedesc:")
_HTTP_LENGTH = re.compile(rb"^content-length: *(\d{1,10})\b.*?\n\r?\n", re.IGNORECASE | re.MULTILINE | re.DOTALL)
_loader = ArcWarcRecordLoader(arc2warc=False)

is_arc_header = _HEADER.match


def arc_records(stream: io.BufferedReader, line: bytes) -> Iterator[Record]:
    while line:
        offset = stream.tell() - len(line)
        head, length = _read_head(stream, line, offset)
        certain = max(0, length - _LENGTH_SLACK)
        block = read_block(stream, certain, offset)
        tail, expected_tail = b"", length - certain
        try:
            while True:
                data, line = _split_at_header(read_line(stream), expected_tail - len(tail))
                tail += data
                if len(tail) > expected_tail + _LENGTH_SLACK:
                    raise damage("the length of the record", offset, "is wrong")
                if line or not data:
                    break
        except BrokenPackingError:
            if len(tail) >= expected_tail:
                yield head._replace(block=block + tail)
            raise
        block += tail
        if not line and len(tail) < expected_tail and not _holds_whole_body(block):
            raise damage("the record", offset, "is cut")
        yield head._replace(block=block)
        if not line and len(tail) > expected_tail and not tail.endswith(b"\n"):
            raise damage("the header after the record", offset, "is cut")


def _split_at_header(line: bytes, expected: int) -> tuple[bytes, bytes]:
    """The record's part of the line, and the next header. With no newline between them, only the length parts them."""
    if expected > 0 and line.startswith(_USUAL_SCHEMES, expected) and is_arc_header(line, expected):
        return line[:expected], line[expected:]
    return (b"", line) if is_arc_header(line) else (line, b"")


def _holds_whole_body(response: bytes) -> bool:
    stated = _HTTP_LENGTH.search(response, endpos=_HTTP_HEAD_BYTES)
    return stated is not None and len(response) - stated.end() >= int(stated[1])


def _read_head(stream: io.BufferedReader, first_line: bytes, offset: int) -> tuple[Record, int]:
    """The record with no block yet, and the length that it states."""
    bounded = LimitReader(stream, MAX_HEADER_BYTES)
    try:
        head = _loader.parse_record_stream(bounded, first_line, "arc", no_record_parse=True)
    except ArchiveLoadFailed:
        raise damage("no record starts", offset, NO_RECORD) from None
    field = head.rec_headers.get_header
    too_large = valid_length(field("length"), offset) > MAX_PAGE_BYTES
    record = Record(head.rec_type, field("uri"), head.content_type, None, b"", too_large, field("archive-date"))
    return record, head.length
