"""Archive to page table, in CPU time on one core."""

import gc
import os
import sys
from contextlib import ExitStack
from functools import cache, partial

import fasttext
import msgspec
import pyarrow.parquet as pq
from isal import igzip
from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser
from w3lib.encoding import html_to_unicode
from warcio import ArchiveIterator

from explorer.start_up import GC_THRESHOLD
from ingest.formats.archives.record import Record
from ingest.formats.hosts.urls import site_of_url
from ingest.formats.html.parsing import INVISIBLE
from ingest.formats.language.detectors import load_detector
from ingest.formats.language.excerpts import excerpts
from ingest.formats.page import Page
from ingest.formats.page_table import write_page_table
from ingest.formats.readers.archive import Archive
from ingest.formats.readers.full_pages import PageReader
from ingest.formats.readers.wat_schema import WatRecord
from tests.benchmarks import plain_readers, report
from tests.benchmarks.measuring import cpu_seconds, fresh_process

_ROUNDS = 3
SMALL_PAGE = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n<p>Enough English words for the detector to read."


def run(bench):
    report.heading("Reading: CPU milliseconds a page")
    readers = (_product, _plain_selectolax, _floor, _language_only)
    ours, plain, floor, language = compare(bench.warcs, bench.folder, *readers)
    report.at_least("WARC, against plain selectolax", _both(ours, plain), plain / ours, 4.5)
    report.note("WARC, against decompressing and parsing", f"{_both(ours, floor):<36}{ours / floor:.2f}×")
    report.note("The language alone, against the same", f"{_both(language, floor):<36}{language / floor:.2f}×")

    few = bench.warcs if bench.full else bench.warcs[:4]
    ours, soup = compare(few, bench.folder, _product, _plain_soup, rounds=1)
    report.at_least(f"WARC, against BeautifulSoup ({len(few)} files)", _both(ours, soup), soup / ours, 20)

    ours, plain, floor = compare(bench.wats, bench.folder, _product, _plain_json, _wat_floor)
    report.at_most("WAT, against decompressing and decoding", _both(ours, floor), ours / floor, 2.5)
    report.at_least("WAT, against plain json", _both(ours, plain), plain / ours, 3)


def compare(files, folder, *readers, rounds=_ROUNDS):
    """CPU seconds a page for each reader.

    Each round starts a process for each reader, with empty caches. They take turns file by file, so that a slow
    moment of the machine falls on all of them alike.
    """
    seconds, pages = [0] * len(readers), [0] * len(readers)
    for _ in range(rounds):
        with ExitStack() as stack:
            processes = [stack.enter_context(fresh_process()) for _ in readers]
            for path in files:
                for number, (process, reader) in enumerate(zip(processes, readers, strict=True)):
                    cost, count = process.submit(_timed, reader, path, _table_of(path, folder)).result()
                    seconds[number] += cost
                    pages[number] += count
    return [cost / count for cost, count in zip(seconds, pages, strict=True)]


def read_to_page_tables(bench, files):
    """The page tables of some archives, and the CPU seconds that a page took."""
    (seconds,) = compare(files, bench.folder, _product)
    return [_table_of(file, bench.folder) for file in files], seconds


@cache
def started_reader():
    reader = PageReader("fasttext", os.environ["ATLAS_LANGUAGE_MODEL"])
    list(reader.read([Record("response", "http://example.com/", "", None, SMALL_PAGE, too_large=False)]))
    return reader


@cache
def _model():
    return fasttext.load_model(os.environ["ATLAS_LANGUAGE_MODEL"])


@cache
def _detector():
    return load_detector("fasttext", os.environ["ATLAS_LANGUAGE_MODEL"])


def _timed(reader, path, table):
    if sys.platform == "linux":
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])  # the parser inherits it

    gc.set_threshold(GC_THRESHOLD)  # a worker's, for the baselines too

    # A worker loads these once, so they are no part of a page's cost. Arrow imports lazily.
    started_reader()
    _model()
    _detector()
    site_of_url("http://example.com/")
    plain_readers.split_name("example.com")
    write_page_table([Page("", "", "", "", None, [], 0, [], [])], table)

    # Once glibc has freed so large a block, it stops returning memory after each page, which slows the floor most.
    bytes(2**24)

    start = cpu_seconds()
    pages = reader(path, table)
    return cpu_seconds() - start, pages


def _product(path, table):
    with path.open("rb") as file:
        return _written(Archive(iter(partial(file.read, 2**20), b"")).pages(started_reader()), table)


def _plain_selectolax(path, table):
    return _written(plain_readers.with_selectolax(path, _model()), table)


def _plain_soup(path, table):
    return _written(plain_readers.with_beautiful_soup(path, _model()), table)


def _plain_json(path, table):
    return _written(plain_readers.with_json(path), table)


def _floor(path, _table):
    """The fastest gzip and the fastest parse, on bytes that are not even decoded."""
    pages = 0
    for _, body in _responses(path):
        LexborHTMLParser(body, options=LexborDocumentOptions.WO_EVENTS)
        pages += 1
    return pages


def _wat_floor(path, _table):
    """The fastest gzip, warcio's records, and a typed decode of only the keys that are read."""
    decode, pages = msgspec.json.Decoder(WatRecord).decode, 0
    with igzip.open(path) as file:
        for record in ArchiveIterator(file):
            if record.rec_type == "metadata":
                pages += decode(record.content_stream().read()).envelope.payload.response is not None
    return pages


def _language_only(path, _table):
    """The floor, and the calls that a page's language needs. No links, scripts, sandbox or page table."""
    detector, texts = _detector(), []
    for record, body in _responses(path):
        _, html = html_to_unicode(record.http_headers["Content-Type"], body, url=record.rec_headers["WARC-Target-URI"])
        tree = LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS)
        for element in tree.css(", ".join(INVISIBLE)):
            element.decompose(recursive=False)
        texts.append(excerpts(tree.text(separator=" ", skip_empty=True), detector.excerpt_lengths))
    return len([detector.judge(text) for text in texts])


def _responses(path):
    with igzip.open(path) as file:
        for record in ArchiveIterator(file):
            if record.rec_type == "response":
                yield record, record.content_stream().read()


def _written(pages, table):
    write_page_table(pages, table)
    return pq.read_metadata(table).num_rows


def _table_of(path, folder):
    return folder / f"{path.name}.parquet"


def _both(ours, baseline):
    return f"{1000 * ours:.2f} against {1000 * baseline:.2f}"
