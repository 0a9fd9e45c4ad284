import gzip
import tracemalloc
import zlib
from functools import partial
from random import Random

import brotlicffi
import pytest

from ingest.formats.page_table import write_page_table
from ingest.formats.readers.archive import Archive
from tests.support.archives import page_reader, read, read_page, response

GOOD = response('<a href="//b.com">')
OVER_A_LIMIT = {"over the time limit", "over the memory limit", "over the size limit", "over the script limit"}
LONG_NAME = "".join(map(chr, range(0x4E00, 0x4E00 + 8000)))  # punycode takes quadratic time
AWKWARD = {
    "nested elements": lambda: "<div>" * 100_000,
    "unclosed formatting": lambda: "".join(f"<p><b id={number}>" for number in range(20_000)),
    "attributes": lambda: "<a " + " ".join(f"a{number}=1" for number in range(500_000)) + ">",
    "unclosed rules": lambda: "<style>" + "@font-face{" * 100_000 + "/* " * 100_000 + "</style>",
}
HOSTILE = {
    "nested elements": lambda: response("<div>" * 2_000_000),
    "unclosed formatting": lambda: response("<p>" + "".join(f"<b id={n}>" for n in range(400)) + "<p>x" * 200_000),
    "slow hosts": lambda: response("".join(f'<a href="//{LONG_NAME}{number}.com"></a>' for number in range(400))),
    "gzip bomb": lambda: response(gzip.compress(bytes(2**28), 1), headers={"Content-Encoding": "gzip"}),
    "brotli bomb": lambda: response(brotlicffi.compress(bytes(2**29), quality=1), headers={"Content-Encoding": "br"}),
    "sheer size": lambda: response(b"x" * (11 * 2**20)),
    "scripts": lambda: response("".join(f'<script src="/{number}.js"></script>' for number in range(1001))),
}


@pytest.mark.slow
@pytest.mark.parametrize("shape", HOSTILE)
def test_a_page_past_a_limit_is_counted_and_costs_no_other(shape):
    archive, pages = read(GOOD + HOSTILE[shape]() + GOOD)
    assert [len(page.links) for page in pages] == [1, 1]
    assert archive.skipped.total() == 1
    assert set(archive.skipped) <= OVER_A_LIMIT
    assert archive.damage == ""


@pytest.mark.slow
@pytest.mark.parametrize("shape", AWKWARD)
def test_a_page_that_would_stall_other_parsers_is_read(shape):
    assert [link.host for link in read_page(AWKWARD[shape]() + '<a href="//b.com">').links] == ["b.com"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("encoding", "compress"),
    [("gzip", gzip.compress), ("deflate", zlib.compress), ("br", partial(brotlicffi.compress, quality=4))],
)
def test_a_dense_bomb_is_over_the_size_limit(encoding, compress):
    """warcio takes a failure in the first block for a body that was never compressed."""
    archive, pages = read(response(compress(bytes(2**28)), headers={"Content-Encoding": encoding}))
    assert (pages, archive.skipped) == ([], {"over the size limit": 1})


def test_a_long_brotli_body_is_read_to_its_end():
    body = Random(1).randbytes(2**19).hex() + '<a href="//b.com">'
    page = read_page(brotlicffi.compress(body.encode(), quality=4), headers={"Content-Encoding": "br"})
    assert [link.host for link in page.links] == ["b.com"]


@pytest.mark.slow
def test_pages_keep_their_order_around_several_that_end_the_parser():
    good = [response("<p>", f"http://p.com/{number}") for number in range(3)]
    hostile = HOSTILE["unclosed formatting"]()
    archive, pages = read(hostile + good[0] + hostile + hostile + good[1] + good[2] + hostile)
    assert [page.url for page in pages] == [f"http://p.com/{number}" for number in range(3)]
    assert archive.skipped.total() == 4


def test_heavy_pages_within_the_limits_do_not_pile_up_in_memory(tmp_path):
    body = gzip.compress("".join(f'<script src="/{number}{"x" * 8000}"></script>' for number in range(16)).encode())
    archive, reader = Archive([response(body, headers={"Content-Encoding": "gzip"}) * 480]), page_reader("cld2")
    tracemalloc.start()
    try:
        write_page_table(archive.pages(reader), tmp_path / "pages.parquet")
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert not archive.skipped
    assert peak < 40 * 2**20  # the 480 rows hold 117 MiB


def test_the_largest_page_that_common_crawl_keeps_is_read():
    row = '<div class="row"><p>' + "Some ordinary words in a sentence. " * 8 + '<a href="//b.com/x">more</a></p></div>'
    _, (page,) = read(response(row * (5 * 2**20 // len(row))))
    assert (page.language, len(page.links)) == ("en", 1)
