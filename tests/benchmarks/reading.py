"""Archive to page table, in CPU time on one core."""

import gc
import os
import sys
from contextlib import ExitStack
from functools import cache, partial

import fasttext
import msgspec
import pyarrow.parquet as pq
import turbohtml
from isal import igzip
from warcio import ArchiveIterator

from explorer.start_up import GC_THRESHOLD
from ingest.formats.archives.record import Record
from ingest.formats.hosts.urls import site_of_url
from ingest.formats.page import Page
from ingest.formats.page_table import write_page_table
from ingest.formats.readers.archive import Archive
from ingest.formats.readers.full_pages import PageReader
from ingest.formats.readers.wat_schema import WatRecord
from tests.benchmarks import peers, report
from tests.benchmarks.measuring import cpu_seconds, fresh_process

_ROUNDS = 3
SMALL_PAGE = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n<p>Enough English words for the detector to read."


def run(bench):
    report.heading("Reading: CPU milliseconds a page")
    ours, peer, floor = compare(bench.warcs, bench.folder, _product, _warc_peer, _floor)
    report.at_least("WARC, against FastWARC with Resiliparse", _both(ours, peer), peer / ours, 1.25)
    report.note("WARC, against decompressing and parsing", f"{_both(ours, floor):<36}{ours / floor:.2f}×")

    ours, peer, floor = compare(bench.wats, bench.folder, _product, _wat_peer, _wat_floor)
    report.note("WAT, against FastWARC with msgspec", f"{_both(ours, peer):<36}{peer / ours:.2f}× as fast")
    report.note("WAT, against decompressing and decoding", f"{_both(ours, floor):<36}{ours / floor:.2f}×")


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


def _timed(reader, path, table):
    if sys.platform == "linux":
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])  # the parser inherits it

    gc.set_threshold(GC_THRESHOLD)  # a worker's, for the baselines too

    # A worker loads these once, so they are no part of a page's cost. Arrow imports lazily.
    started_reader()
    _model()
    site_of_url("http://example.com/")
    write_page_table([Page("", "", "", "", None, [], 0, [], [])], table)

    # Once glibc has freed so large a block, it stops returning memory after each page, which slows the floor most.
    bytes(2**24)

    start = cpu_seconds()
    pages = reader(path, table)
    return cpu_seconds() - start, pages


def _product(path, table):
    with path.open("rb") as file:
        return _written(Archive(iter(partial(file.read, 2**20), b"")).pages(started_reader()), table)


def _warc_peer(path, table):
    return _written(peers.read_warc(path, _model()), table)


def _wat_peer(path, table):
    return _written(peers.read_wat(path), table)


def _floor(path, _table):
    """The fastest gzip and the product's parser, and nothing else."""
    pages = 0
    with igzip.open(path) as file:
        for record in ArchiveIterator(file):
            if record.rec_type == "response":
                turbohtml.parse(record.content_stream().read(), encoding="utf-8", positions=False)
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


def _written(pages, table):
    write_page_table(pages, table)
    return pq.read_metadata(table).num_rows


def _table_of(path, folder):
    return folder / f"{path.name}.parquet"


def _both(ours, baseline):
    return f"{1000 * ours:.2f} against {1000 * baseline:.2f}"
