"""A response record, unpacked to the text of its page."""

import io

import brotlicffi
from w3lib.encoding import html_to_unicode
from warcio.bufferedreaders import BufferedReader, ChunkedDataReader
from warcio.statusandheaders import StatusAndHeaders, StatusAndHeadersParser

from ingest.reading.html import parse_page
from ingest.reading.page import MAX_PAGE_BYTES, Page, Skip, SkippedPageError, reason_to_skip
from ingest.reading.records import Record
from ingest.reading.references import site_of_page

_http_parser = StatusAndHeadersParser([], verify=False)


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
    headers = _http_parser.parse(payload)
    content_type = headers.get_header("Content-Type")
    if skip := reason_to_skip(headers.get_statuscode(), record.identified_type, content_type):
        return skip
    try:
        site = site_of_page(record.url)
        if record.too_large or len(body := _read_body(payload, headers)) > MAX_PAGE_BYTES:
            return Skip.TOO_LARGE
        _, html = html_to_unicode(content_type, body, url=record.url)
        return parse_page(record.url, site, html)
    except SkippedPageError as error:
        return error.reason


def _read_body(payload: io.BytesIO, headers: StatusAndHeaders) -> bytes:
    """warcio's readers pass the bytes through when a header claims an encoding that is already gone."""
    encoding = headers.get_header("Content-Encoding", "").lower().removeprefix("x-")
    if encoding not in _BodyReader.DECOMPRESSORS:
        encoding = None
    reader = payload
    if "chunked" in headers.get_header("Transfer-Encoding", "").lower():
        reader = ChunkedDataReader(reader)
    if encoding:
        reader = _BodyReader(reader, decomp_type=encoding)
    return reader.read(MAX_PAGE_BYTES + 1)
