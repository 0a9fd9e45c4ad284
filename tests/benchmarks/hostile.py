"""What a page that is built to stall a parser costs, including the restart of the parser."""

import gzip
import io
from contextlib import closing

import brotlicffi
from warcio import WARCWriter

from ingest.reading.archive import Archive
from tests.benchmarks import report
from tests.benchmarks.measuring import in_fresh_process, measured
from tests.benchmarks.reading import SMALL_PAGE, started_reader

_BOMB_BYTES = 2**30

_BODIES = {
    "100,000 nested elements": lambda: b"<div>" * 100_000,
    "5,000 unclosed formatting tags": lambda: b"".join(b"<p><b id=%d>x" % number for number in range(5000)),
    "200,000 attributes": lambda: b"<a %b>" % b" ".join(b"a%d=1" % number for number in range(200_000)),
    "300,000 linked hosts": lambda: b"".join(b"<a href=//h%d.com></a>" % number for number in range(300_000)),
    "A page of 50 MB": lambda: b"x" * 50_000_000,
}
_BOMBS = {"gzip": gzip.compress, "br": lambda data: brotlicffi.compress(data, quality=4)}


def run(bench):
    report.heading("Hostile pages: CPU seconds, and the peak of reader and parser together")
    pages = {name: _response(body()) for name, body in _BODIES.items()}
    for encoding, compress in _BOMBS.items():
        bomb = compress(bytes(_BOMB_BYTES))
        pages[f"1 GiB as Content-Encoding {encoding}"] = _response(bomb, f"Content-Encoding: {encoding}\r\n")
    for name, response in pages.items():
        _write_archive(path := bench.folder / "hostile.warc.gz", response)
        cost, outcome = in_fresh_process(_read, path)
        report.at_most(name, f"{outcome}, {cost.megabytes:.0f} MB", cost.cpu, 2, " s")


def _response(body, header=""):
    return f"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n{header}\r\n".encode() + body


def _write_archive(path, response):
    """An ordinary page follows, which must wait for a new parser."""
    with path.open("wb") as file:
        writer = WARCWriter(file)
        for block in (response, SMALL_PAGE):
            writer.write_record(
                writer.create_warc_record("http://example.com/", "response", io.BytesIO(block), len(block))
            )


def _read(path):
    with closing(started_reader()) as reader, measured() as cost:
        archive = Archive([path.read_bytes()])
        pages = list(archive.pages(reader))
    assert len(pages) == archive.skipped.total() == 1, "only the ordinary page is a page"
    return cost, next(iter(archive.skipped))
