"""The named fields that open a WARC record or an HTTP response. warcio finds the same, more slowly."""

from typing import IO

from warcio.statusandheaders import StatusAndHeadersParser


def read_fields(stream: IO[bytes], max_bytes: int) -> dict[str, str]:
    """Up to the next blank line. Names are in lower case, and of two fields with one name the first counts."""
    fields: dict[str, list[str]] = {}
    value: list[str] = []
    while line := stream.readline(max_bytes):
        max_bytes -= len(line)
        if not (text := StatusAndHeadersParser.decode_header(line).rstrip()):
            break
        if value and text[0] in " \t":  # a folded line goes on with the one before it
            value.append(text)
        else:
            name, colon, start = text.partition(":")
            value = [start]
            if colon:
                fields.setdefault(name.rstrip(" \t").lower(), value)
    return {name: "".join(value).lstrip() for name, value in fields.items()}
