"""A response record, unpacked to the text of its page."""

import io

import brotlicffi
from w3lib.encoding import html_to_unicode
from warcio.bufferedreaders import BufferedReader, ChunkedDataReader

from ingest.reading.headers import read_fields
from ingest.reading.html import parse_page
from ingest.reading.page import MAX_PAGE_BYTES, Page, Skip, SkippedPageError, reason_to_skip
from ingest.reading.records import Record
from ingest.reading.references import site_of_page


class _BoundedBrotli(brotlicffi.Decompressor):  # type: ignore[misc]
    """One block of Brotli can hold gigabytes, and warcio would take the MemoryError for an uncompressed body."""

    unused_data = None

    def decompress(self, data: bytes) -> bytes:
        return bytes(super().decompress(data, output_buffer_limit=MAX_PAGE_BYTES + 1))


class _BodyReader(BufferedReader):  # type: ignore[misc]
    DECOMPRESSORS = BufferedReader.DECOMPRESSORS | {"br": _BoundedBrotli}


def read_response(record: Record) -> tuple[Page, str] | Skip:
    """The page, with no language yet, and its visible text."""
    if not record.block.startswith(b"HTTP/"):
        return Skip.NOT_A_RESPONSE
    payload = io.BytesIO(record.block)
    status = payload.readline().decode("latin-1").partition(" ")[2].strip().partition(" ")[0]
    headers = read_fields(payload, len(record.block))
    content_type = headers.get("content-type")
    if skip := reason_to_skip(status, record.identified_type, content_type):
        return skip
    try:
        site = site_of_page(record.url)
        if record.too_large or len(body := _read_body(payload, headers)) > MAX_PAGE_BYTES:
            return Skip.TOO_LARGE
        _, html = html_to_unicode(content_type, body, url=record.url)
        return parse_page(record.url, site, html)
    except SkippedPageError as error:
        return error.reason


def _read_body(payload: io.BytesIO, headers: dict[str, str]) -> bytes:
    """warcio's readers pass the bytes through when a header claims an encoding that is already gone."""
    encoding = headers.get("content-encoding", "").lower().removeprefix("x-")
    reader = payload
    if "chunked" in headers.get("transfer-encoding", "").lower():
        reader = ChunkedDataReader(reader)
    if encoding in _BodyReader.DECOMPRESSORS:
        reader = _BodyReader(reader, decomp_type=encoding)
    return reader.read(MAX_PAGE_BYTES + 1)
