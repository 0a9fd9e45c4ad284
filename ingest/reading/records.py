"""The records of a WARC, WAT or ARC file. warcio parses each one; its own iterator hides cut files."""

import io
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from warcio.exceptions import ArchiveLoadFailed
from warcio.limitreader import LimitReader
from warcio.recordloader import ArcWarcRecord, ArcWarcRecordLoader

from ingest.reading.page import MAX_PAGE_BYTES
from ingest.reading.unzip import BrokenGzipError, unzipped

_MAX_HEADER_BYTES = 2**18
_ARC_LENGTH_SLACK = 64
_ARC_HEADER = re.compile(rb"[a-z]{2,12}:\S.{0,8000} \S{1,45} \d{8,16} \S{1,200} -?\d+\s*\Z", re.IGNORECASE)
_HTTP_LENGTH = re.compile(rb"^content-length: *(\d{1,10})\b.*?\n\r?\n", re.IGNORECASE | re.MULTILINE | re.DOTALL)
_loader = ArcWarcRecordLoader(arc2warc=False)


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
        head = _read_head(stream, line, "warc", offset)
        yield _record(head, _read_block(stream, head.length, offset))
        line = _next_line(stream)


def _arc_records(stream: io.BufferedReader, line: bytes) -> Iterator[Record]:
    """Real ARC files state lengths that are off by a few bytes, so the next header ends a record."""
    while line:
        offset = stream.tell() - len(line)
        head = _read_head(stream, line, "arc", offset)
        certain = max(0, head.length - _ARC_LENGTH_SLACK)
        block = _read_block(stream, certain, offset)
        tail, expected_tail = b"", head.length - certain
        try:
            while (line := stream.readline(_MAX_HEADER_BYTES)) and not _ARC_HEADER.match(line):
                tail += line
                if len(tail) > expected_tail + _ARC_LENGTH_SLACK:
                    raise _damage("the length of the record", offset, "is wrong")
        except BrokenGzipError:
            if len(tail) >= expected_tail:
                yield _record(head, block + tail)
            raise
        block += tail
        if not line and len(tail) < expected_tail and not _holds_whole_body(block):
            raise _damage("the record", offset, "is cut")
        yield _record(head, block)
        if not line and len(tail) > expected_tail and not tail.endswith(b"\n"):
            raise _damage("the header after the record", offset, "is cut")


def _holds_whole_body(response: bytes) -> bool:
    stated = _HTTP_LENGTH.search(response, endpos=_MAX_HEADER_BYTES)
    return stated is not None and len(response) - stated.end() >= int(stated[1])


def _next_line(stream: io.BufferedReader) -> bytes:
    while (line := stream.readline(_MAX_HEADER_BYTES)).isspace():
        pass
    return line


def _read_head(stream: io.BufferedReader, first_line: bytes, file_format: str, offset: int) -> ArcWarcRecord:
    bounded = LimitReader(stream, _MAX_HEADER_BYTES)
    try:
        head = _loader.parse_record_stream(bounded, first_line, file_format, no_record_parse=True)
    except ArchiveLoadFailed:
        raise _damage("no record starts", offset, "(the file is cut, or a length is wrong)") from None
    length = head.rec_headers.get_header("Content-Length" if file_format == "warc" else "length", "")
    if not length.isdecimal():
        raise _damage("the record", offset, "has no valid length")
    return head


def _read_block(stream: io.BufferedReader, length: int, offset: int) -> bytes:
    block = stream.read(min(length, MAX_PAGE_BYTES))
    missing = length - len(block)
    while missing and (skipped := stream.read(min(missing, 2**20))):
        missing -= len(skipped)
    if missing:
        raise _damage("the record", offset, "is cut")
    return block


def _record(head: ArcWarcRecord, block: bytes) -> Record:
    header = head.rec_headers.get_header
    return Record(
        type=head.rec_type or "",
        url=header("WARC-Target-URI") or header("uri") or "",
        content_type=head.content_type or "",
        identified_type=header("WARC-Identified-Payload-Type"),
        block=block,
        too_large=head.length > MAX_PAGE_BYTES,
        date=header("WARC-Date") or header("archive-date") or "",
    )


def _damage(subject: str, offset: int, fault: str) -> DamagedArchiveError:
    return DamagedArchiveError(f"{subject} at uncompressed byte {offset} {fault}")
