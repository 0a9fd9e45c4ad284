"""The named fields that open a WARC record or an HTTP response. warcio finds the same, more slowly."""

from typing import IO

from warcio.statusandheaders import StatusAndHeadersParser

MAX_HEADER_BYTES = 2**24  # far past the limit on a URL, so that a long one costs only its record

_MAX_LINES = 10_000
_LINE_START_BYTES = 2**16
_LINE_END_BYTES = 2**10  # an ARC header has its length there


def read_fields(stream: IO[bytes], max_bytes: int) -> dict[str, str]:
    """Up to the next blank line. Names are in lower case, and of two fields with one name the first counts."""
    fields: dict[str, list[str]] = {}
    value: list[str] = []
    for _ in range(_MAX_LINES):
        max_bytes -= len(line := stream.readline(max_bytes))
        if not (text := (line.decode() if line.isascii() else StatusAndHeadersParser.decode_header(line)).rstrip()):
            break
        if value and text[0] in " \t":  # a folded line goes on with the one before it
            value.append(text)
        else:
            name, colon, start = text.partition(":")
            value = [start]
            if colon:
                fields.setdefault(name.rstrip(" \t").lower(), value)
    return {name: "".join(value).lstrip() for name, value in fields.items()}


def read_line(stream: IO[bytes]) -> bytes:
    """A very long one loses its middle, and is then quick to match."""
    line = stream.readline(MAX_HEADER_BYTES)
    if len(line) > _LINE_START_BYTES + _LINE_END_BYTES:
        return line[:_LINE_START_BYTES] + line[-_LINE_END_BYTES:]
    return line
