import gzip

import brotlicffi
import pytest

from tests.support.archives import read, response

GOOD = response('<a href="//b.com">')
OVER_A_LIMIT = {"over the time limit", "over the memory limit", "over the size limit", "over the script limit"}
HOSTILE = {
    "nested elements": lambda: response("<div>" * 100_000),
    "unclosed formatting": lambda: response("".join(f"<p><b id={number}>" for number in range(20_000))),
    "attributes": lambda: response("<a " + " ".join(f"a{number}=1" for number in range(500_000)) + ">"),
    "gzip bomb": lambda: response(gzip.compress(bytes(2**28), 1), headers={"Content-Encoding": "gzip"}),
    "brotli bomb": lambda: response(brotlicffi.compress(bytes(2**29), quality=1), headers={"Content-Encoding": "br"}),
    "sheer size": lambda: response(b"x" * (11 * 2**20)),
    "scripts": lambda: response("".join(f'<script src="/{number}.js"></script>' for number in range(1001))),
}


@pytest.mark.parametrize("shape", HOSTILE)
def test_a_page_past_a_limit_is_counted_and_costs_no_other(shape):
    archive, pages = read(GOOD + HOSTILE[shape]() + GOOD)
    assert [len(page.links) for page in pages] == [1, 1]
    assert archive.skipped.total() == 1
    assert set(archive.skipped) <= OVER_A_LIMIT
    assert archive.damage == ""


def test_the_largest_page_that_common_crawl_keeps_is_read():
    row = '<div class="row"><p>' + "Some ordinary words in a sentence. " * 8 + '<a href="//b.com/x">more</a></p></div>'
    _, (page,) = read(response(row * (5 * 2**20 // len(row))))
    assert (page.language, len(page.links)) == ("en", 1)
