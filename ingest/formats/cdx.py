"""Common Crawl's CDX files: sorted lines, in gzipped blocks, and the `cluster.idx` that lists the blocks."""

import base64
import hashlib
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import msgspec
import pyarrow as pa

from ingest.formats.archives.record import Record, UnusableFileError
from ingest.formats.batches import batches
from ingest.formats.hosts.urls import site_of_host, site_of_url
from ingest.formats.language.codes import UNKNOWN, detected_code
from ingest.formats.page import Site, reason_to_skip

_WWW = re.compile(r"\A(?:www\d*\.)+")  # which a key leaves out
_CLUSTER_LINE = re.compile(rb"([^)\t]*\)?)[^\t]*\t(cdx-\d{1,9}\.gz)\t(\d{1,15})\t([1-9]\d{0,6})\t")
_FILE_OF_PAGES = re.compile(r"crawl-data/(?:[\w-][\w.-]*/)+warc/[\w-][\w.-]*", re.ASCII)
_LINES_AT_A_TIME = 50_000  # of a million, which as Python objects would take 400 MB
_BLOCK_SCHEMA = pa.schema({"key": pa.binary(), "file": pa.string(), "offset": pa.int64(), "length": pa.int64()})


class Span(NamedTuple):
    """Some bytes of a file: blocks of an index, or one record."""

    file: str
    offset: int
    length: int


class Capture(NamedTuple):
    url: str
    site: Site
    language: str
    record: Span | None  # none for what is no page: a redirect, an error, robots.txt or a PDF
    digest: str  # of the page's bytes

    def is_in(self, record: Record) -> bool:
        """By the record's own bytes, whatever its header says of them."""
        digest = base64.b32encode(hashlib.sha1(record.block.partition(b"\r\n\r\n")[2]).digest()).decode()
        return (record.url, digest) == (self.url, self.digest)


class _Line(msgspec.Struct, rename="kebab"):
    url: str
    filename: str
    offset: int
    length: int
    status: str = ""  # two crawls of 2015 give none, and no type, so their records decide
    mime: str = ""
    mime_detected: str = ""
    languages: str = ""
    digest: str = ""


_decode_line = msgspec.json.Decoder(_Line, strict=False).decode  # its numbers are strings


class BlockList:
    """A crawl's blocks, each with the host of its first key."""

    def __init__(self, table: pa.Table) -> None:
        self._table = table

    def holding(self, name: str) -> range:
        """The blocks that can have lines of this host or suffix, or of hosts under it."""
        # "," comes between ")" and "-", so example-shop.org sorts after all of example.org.
        return self.holding_host(name) if _WWW.match(name) else self._between(key_of(name) + b")", key_of(name) + b"-")

    def holding_host(self, host: str) -> range:
        return self._between(key_of(host) + b")", key_of(host) + b"*")

    def holding_ports(self, name: str) -> range:
        """Those of example.org:8080, which sorts after example-shop.org."""
        return self._between(key_of(name) + b":", key_of(name) + b";")

    def first_domain(self, block: int) -> str | None:
        labels = self._table["key"][block].as_py().decode("latin-1").removesuffix(")").partition(":")[0].split(",")
        site = site_of_host(".".join(reversed(labels)))
        return site.domain if site else None

    def spans(self, blocks: Iterable[int], longest: int) -> list[Span]:
        """Neighbours are joined, since requests cost more than bytes."""
        spans: list[Span] = []
        for block in blocks:
            span = Span(*(self._table[column][block].as_py() for column in Span._fields))
            last = spans[-1] if spans else None
            if last and (last.file, last.offset + last.length) == span[:2] and last.length + span.length <= longest:
                spans[-1] = last._replace(length=last.length + span.length)
            else:
                spans.append(span)
        return spans

    def _between(self, least: bytes, beyond: bytes) -> range:
        first, after = (bisect_left(self._table["key"], key, key=lambda cell: cell.as_py()) for key in (least, beyond))
        return range(max(0, first - 1), after)


def key_of(name: str) -> bytes:
    return ",".join(reversed(_WWW.sub("", name).split("."))).encode()


def parse_cluster_index(lines: Iterable[bytes]) -> pa.Table:
    rows = (_block(number, line) for number, line in enumerate(lines, start=1))
    parts = [pa.array(part, pa.struct(_BLOCK_SCHEMA)) for part in batches(rows, lambda _: 1, _LINES_AT_A_TIME)]
    if not parts:
        raise UnusableFileError("is empty")
    return pa.Table.from_struct_array(pa.chunked_array(parts))


def _block(number: int, line: bytes) -> tuple[bytes, str, int, int]:
    if not (found := _CLUSTER_LINE.match(line)):
        raise UnusableFileError(f"does not list a block in line {number:,}")
    return found[1], found[2].decode(), int(found[3]), int(found[4])


def captures_in(text: bytes, name: str) -> Iterator[Capture]:
    """Those whose keys start as this name's does. A line that cannot be read is passed over."""
    start = key_of(name)
    for raw in text.splitlines():
        if raw.startswith(start) and (line := _parsed(raw)) and (site := site_of_url(line.url)):
            is_page = (
                _FILE_OF_PAGES.fullmatch(line.filename)
                and line.offset >= 0 < line.length
                and not (line.status and reason_to_skip(line.status, line.mime_detected, line.mime))
            )
            language = detected_code(line.languages.partition(",")[0]) if line.languages else UNKNOWN
            record = Span(line.filename, line.offset, line.length) if is_page else None
            yield Capture(line.url, site, language, record, line.digest)


def _parsed(raw: bytes) -> _Line | None:
    try:
        return _decode_line(raw.split(b" ", 2)[-1])
    except (ValueError, RecursionError):
        return None
