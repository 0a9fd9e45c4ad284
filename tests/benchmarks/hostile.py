"""What a page that is built to stall a parser costs, including the restart of the parser."""

import gzip
import io
from contextlib import closing

import brotlicffi
from warcio import WARCWriter

from ingest.formats.page import MAX_URL_LENGTH
from ingest.formats.readers.archive import Archive
from tests.benchmarks import report
from tests.benchmarks.measuring import in_fresh_process, measured
from tests.benchmarks.reading import SMALL_PAGE, started_reader
from tests.support.archives import record, wat_records

_BOMB_BYTES = 2**30

_BODIES = {
    "100,000 nested elements": lambda: b"<div>" * 100_000,
    "2 million nested elements": lambda: b"<div>" * 2_000_000,
    "400 unclosed formatting tags": lambda: (
        b"<p>%b" % b"".join(b"<b id=%d>" % n for n in range(400)) + b"<p>x" * 200_000
    ),
    "200,000 attributes": lambda: b"<a %b>" % b" ".join(b"a%d=1" % number for number in range(200_000)),
    "300,000 linked hosts": lambda: b"".join(b"<a href=//h%d.com></a>" % number for number in range(300_000)),
    "A page of 50 MB": lambda: b"x" * 50_000_000,
}
_LONG_PATH = "/" + "x" * (MAX_URL_LENGTH - 40) + "/"
_LONG_NAME = "".join(map(chr, range(0x4E00, 0x4E00 + MAX_URL_LENGTH - 40)))  # punycode takes quadratic time
_WAT_PAGES = {
    "a base of 1 MB, 2,000 links": lambda: _wat(base="/" + "x" * 10**6, links=_numbered("./{}", 2000)),
    "the longest base, 250,000 links": lambda: _wat(base=_LONG_PATH, links=_numbered("%{}", 250_000)),
    "the longest base, 999 scripts": lambda: _wat(base=_LONG_PATH, scripts=_numbered("{}.js", 999)),
    "200,000 scripts": lambda: _wat(scripts=_numbered("{}.js", 200_000)),
    "200,000 linked hosts": lambda: _wat(links=_numbered("//h{}.co.uk", 200_000)),
    "180,000 non-ASCII hosts": lambda: _wat(links=_numbered("//é{}.co.uk", 180_000)),
    "200 hosts of 8,000 Chinese characters": lambda: _wat(links=_numbered(f"//{_LONG_NAME}{{}}.com", 200)),
    "200 such hosts of scripts": lambda: _wat(scripts=_numbered(f"//{_LONG_NAME}{{}}.com:no-port", 200)),
    "200 hosts of 8,000 combining marks": lambda: _wat(
        links=_numbered("//a" + "\u0301" * 4000 + "\u0316" * 4000 + "{}.com", 200)
    ),
    "2 million entities": lambda: _wat(links=_numbered("/{}" + "&#9;" * 2000, 1200)),
    "3 million empty links": lambda: _wat_with(b'"Links": [', b'"Links": [' + b"{}," * 3_400_000),
    "JSON nested a million deep": lambda: _wat_with(b'"Head"', b'"X": %b, "Head"' % (b"[" * 10**6 + b"]" * 10**6)),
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
    for name, page in _WAT_PAGES.items():
        (path := bench.folder / "hostile.warc.wat").write_bytes(page() + _wat())
        cost, outcome = in_fresh_process(_read, path)
        report.at_most(f"WAT: {name}", f"{outcome}, {cost.megabytes:.0f} MB", cost.cpu, 2, " s")


def _numbered(pattern, count):
    return [pattern.format(number) for number in range(count)]


def _wat(**parts):
    return wat_records(**parts)[0]


def _wat_with(old, new):
    block = _wat().partition(b"\r\n\r\n")[2].replace(old, new)
    return record("metadata", block, {"Content-Type": "application/json"})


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
    assert pages, "the ordinary page is read"
    assert len(pages) + archive.skipped.total() == 2, "the hostile one is counted"
    return cost, next(iter(archive.skipped), "a page")
