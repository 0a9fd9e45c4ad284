"""The named fields that open a WARC record or an HTTP response. warcio finds the same, more slowly."""

from typing import IO


def read_fields(stream: IO[bytes], max_bytes: int) -> dict[str, str]:
    """Up to the next blank line. Names are in lower case, and of two fields with one name the first counts."""
    fields: dict[str, list[str]] = {}
    value: list[str] = []
    while line := stream.readline(max_bytes):
        max_bytes -= len(line)
        try:
            text = line.decode().rstrip()
        except UnicodeDecodeError:
            text = line.decode("latin-1").rstrip()
        if not text:
            break
        if value and text[0] in " \t":  # a folded line goes on with the one before it
            value.append(text)
        else:
            name, colon, start = text.partition(":")
            value = [start]
            if colon:
                fields.setdefault(name.rstrip(" \t").lower(), value)
    return {name: "".join(value).lstrip() for name, value in fields.items()}
