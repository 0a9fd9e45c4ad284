"""Archive to page table, in CPU time on one core."""

import os
from contextlib import closing
from functools import partial

import fasttext
import pyarrow.parquet as pq
from isal import igzip
from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser
from warcio import ArchiveIterator

from ingest.reading.archive import Archive
from ingest.reading.page import Page
from ingest.reading.page_table import write_page_table
from ingest.reading.records import Record
from ingest.reading.sandbox import Sandbox
from ingest.reading.urls import site_of_url
from tests.benchmarks import plain_readers, report
from tests.benchmarks.measuring import in_fresh_process, measured
from tests.benchmarks.wat_files import write_wat

_ROUNDS = 3
SMALL_PAGE = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n<p>Enough English words for the detector to read."


def run(bench):
    report.heading("Reading: CPU milliseconds a page, the best of three fresh processes")
    ours, plain, floor = _best(bench, bench.warcs, _product, partial(_plain, plain_readers.with_selectolax), _floor)
    report.at_least("WARC, against plain selectolax", _both(ours, plain), plain / ours, 4)
    report.at_most("WARC, against decompressing and parsing", _both(ours, floor), ours / floor, 2)

    few = bench.warcs if bench.full else bench.warcs[:2]
    ours, soup = _best(bench, few, _product, partial(_plain, plain_readers.with_beautiful_soup), rounds=1)
    report.at_least(f"WARC, against BeautifulSoup ({len(few)} files, once)", _both(ours, soup), soup / ours, 20)

    wats = [bench.folder / f"{warc.name}.wat.gz" for warc in bench.warcs]
    for warc, wat in zip(bench.warcs, wats, strict=True):
        write_wat(warc, wat)
    ours, plain = _best(bench, wats, _product, partial(_plain, plain_readers.with_json))
    report.at_least("WAT, against plain json", _both(ours, plain), plain / ours, 3)


def read_to_page_tables(bench, files):
    """The page tables of some archives, and the CPU seconds that a page took."""
    seconds = in_fresh_process(_product, files, bench.folder)
    return [_table_of(file, bench.folder) for file in files], seconds


def started_sandbox():
    """A worker starts its parser once, so the start is no part of a page's cost."""
    sandbox = Sandbox("fasttext", os.environ["ATLAS_LANGUAGE_MODEL"])
    sandbox.parse([Record("response", "http://example.com/", "", None, SMALL_PAGE, too_large=False)])
    return sandbox


def _best(bench, files, *readers, rounds=_ROUNDS):
    """The readers take turns, so that a busy moment does not fall on one of them alone."""
    times = [[in_fresh_process(reader, files, bench.folder) for reader in readers] for _ in range(rounds)]
    return [min(column) for column in zip(*times, strict=True)]


def _both(ours, baseline):
    return f"{1000 * ours:.2f} against {1000 * baseline:.2f}"


def _product(files, folder):
    def pages_of(path):
        with path.open("rb") as file:
            yield from Archive(iter(partial(file.read, 2**20), b"")).pages(sandbox)

    site_of_url("http://example.com/")  # loads the suffix list
    with closing(started_sandbox()) as sandbox:
        return _seconds_per_page(pages_of, files, folder)


def _plain(reader, files, folder):
    model = fasttext.load_model(os.environ["ATLAS_LANGUAGE_MODEL"])
    plain_readers.split_name("example.com")
    return _seconds_per_page(lambda path: reader(path, model), files, folder)


def _seconds_per_page(pages_of, files, folder):
    write_page_table([Page("", "", "", "", None, [], 0, [], [])], folder / "first.parquet")  # Arrow imports lazily
    with measured() as cost:
        for path in files:
            write_page_table(pages_of(path), _table_of(path, folder))
    return cost.cpu / sum(pq.read_metadata(_table_of(path, folder)).num_rows for path in files)


def _table_of(path, folder):
    return folder / f"{path.name}.parquet"


def _floor(files, _folder):
    """The fastest gzip and the fastest parse, on bytes that are not even decoded."""
    pages = 0
    with measured() as cost:
        for path in files:
            with igzip.open(path) as file:
                for record in ArchiveIterator(file):
                    if record.rec_type == "response":
                        LexborHTMLParser(record.content_stream().read(), options=LexborDocumentOptions.WO_EVENTS)
                        pages += 1
    return cost.cpu / pages
