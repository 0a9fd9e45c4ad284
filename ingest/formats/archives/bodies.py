"""The body of an HTTP response, with its transfer and content codings undone."""

import io
import re
import zlib
from collections.abc import Callable

import brotlicffi
from backports import zstd
from warcio.bufferedreaders import ChunkedDataReader

from ingest.formats.archives.decompression import GZIP_MAGIC, ZSTD_MAGIC
from ingest.formats.page import MAX_PAGE_BYTES, Skip, SkippedPageError

_ENOUGH = MAX_PAGE_BYTES + 1  # a few kilobytes can hold gigabytes
_SNIFFED_BYTES = 512
_BINARY = re.compile(rb"[\0-\x08\x0b\x0e-\x1a\x1c-\x1f]")  # as browsers sniff it
_UTF_16_MARKS = (b"\xff\xfe", b"\xfe\xff")
_GZIP_OR_ZLIB = 32 + zlib.MAX_WBITS


def _inflate(data: bytes) -> bytes:
    try:
        return zlib.decompressobj(_GZIP_OR_ZLIB).decompress(data, _ENOUGH)
    except zlib.error:  # browsers also take Deflate with no header
        return zlib.decompressobj(-zlib.MAX_WBITS).decompress(data, _ENOUGH)


def _unpack_brotli(data: bytes) -> bytes:
    return bytes(brotlicffi.Decompressor().decompress(data, output_buffer_limit=_ENOUGH))


def _unpack_zstandard(data: bytes) -> bytes:
    body = bytearray()
    while data and len(body) < _ENOUGH:
        frame = zstd.ZstdDecompressor()
        body += frame.decompress(data, _ENOUGH)
        data = frame.unused_data
    return bytes(body)


# Each gives what there is of a body that the crawler cut short.
_DECODERS: dict[str, Callable[[bytes], bytes]] = {
    "gzip": _inflate,
    "deflate": _inflate,
    "br": _unpack_brotli,
    "zstd": _unpack_zstandard,
}


def decoded_body(payload: bytes, headers: dict[str, str]) -> bytes:
    """Crawlers often undo a coding and leave its header, so what is plainly text is taken as it is."""
    stated = f"{headers.get('content-encoding', '')},{headers.get('transfer-encoding', '')}".lower()
    codings = [coding.removeprefix("x-") for coding in stated.replace(",", " ").split()]
    body = ChunkedDataReader(io.BytesIO(payload)).read(_ENOUGH) if "chunked" in codings else payload
    for coding in reversed(codings):
        if coding not in ("chunked", "identity") and len(body) <= MAX_PAGE_BYTES:
            body = _undone(coding, body)
    if len(body) > MAX_PAGE_BYTES:
        raise SkippedPageError(Skip.TOO_LARGE)
    if body.startswith((GZIP_MAGIC, ZSTD_MAGIC)):
        raise SkippedPageError(Skip.UNDECODABLE)
    return bytes(body)


def _undone(coding: str, body: bytes) -> bytes:
    start = body[:_SNIFFED_BYTES]
    is_text = start.startswith(_UTF_16_MARKS) or not _BINARY.search(start)
    if is_text and start.lstrip().startswith(b"<"):
        return body
    try:
        return _DECODERS[coding](body)
    except (KeyError, zlib.error, brotlicffi.error, zstd.ZstdError):
        if is_text or body.startswith((GZIP_MAGIC, ZSTD_MAGIC)):  # an earlier coding may undo those
            return body
        raise SkippedPageError(Skip.UNDECODABLE) from None
