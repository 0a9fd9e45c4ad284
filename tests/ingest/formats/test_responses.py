import gzip
import zlib
from random import Random

import brotlicffi
import pytest
from backports import zstd

from tests.support.archives import URL, read, read_page, record, response
from tests.support.random_crawls import TEXTS

LINK = b'<a href="//b.com">'
GERMAN = f"<p>{TEXTS['de']}</p>".encode() + LINK
XHTML = {"Content-Type": "application/xhtml+xml; charset=utf-8"}


def chunked(data):
    return b"".join(b"%x\r\n%s\r\n" % (len(part), part) for part in (data[:5], data[5:], b""))


@pytest.mark.parametrize(
    ("body", "headers"),
    [
        (GERMAN, {"Content-Encoding": "gzip", "Transfer-Encoding": "chunked"}),
        (GERMAN, {"Content-Encoding": "br"}),
        (GERMAN, {"Content-Encoding": "zstd"}),
        (GERMAN, {"Content-Encoding": "UTF-8"}),
        (b"Hallo " + GERMAN, {"Content-Encoding": "gzip"}),
        (GERMAN.decode().encode("utf-16"), {"Content-Encoding": "none"}),
        (GERMAN, {"X-Crawler-Content-Encoding": "gzip"}),
        (b"\r\n" + GERMAN, {}),
        (chunked(GERMAN), {"transfer-encoding": "Chunked"}),
        (gzip.compress(GERMAN, mtime=0), {"content-encoding": "GZIP"}),
        (gzip.compress(GERMAN, mtime=0)[:-8], {"Content-Encoding": "gzip"}),
        (chunked(gzip.compress(GERMAN, mtime=0)), {"Content-Encoding": "x-gzip", "Transfer-Encoding": "chunked"}),
        (chunked(gzip.compress(GERMAN, mtime=0)), {"Transfer-Encoding": "gzip, chunked"}),
        (zlib.compress(GERMAN), {"Content-Encoding": "deflate"}),
        (zlib.compress(GERMAN, wbits=-15), {"Content-Encoding": "deflate"}),
        (brotlicffi.compress(GERMAN), {"Content-Encoding": "br"}),
        (zstd.compress(GERMAN), {"Content-Encoding": "zstd"}),
        (zstd.compress(GERMAN[:50]) + zstd.compress(GERMAN[50:]), {"Content-Encoding": "zstd"}),
        (brotlicffi.compress(gzip.compress(GERMAN, mtime=0)), {"Content-Encoding": "gzip, br"}),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else None,
)
def test_a_body_is_unpacked_whether_or_not_its_headers_tell_the_truth(body, headers):
    page = read_page(body, headers=headers)
    assert (page.language, [link.host for link in page.links]) == ("de", ["b.com"])


@pytest.mark.parametrize(
    ("start", "coding"),
    [
        (b"\x1f\x9d", "compress"),
        (b"\xffDCB", "dcb"),
        (b"\x1f\x8b", "gzip"),
        (b"\x28\xb5\x2f\xfd\xff", "zstd"),
        (b"\x1f\x8b", ""),
    ],
)
def test_a_body_that_cannot_be_unpacked_is_skipped_under_its_own_reason(start, coding):
    archive, pages = read(response(start + Random(1).randbytes(400), headers={"Content-Encoding": coding}))
    assert (pages, archive.skipped) == ([], {"in an encoding that cannot be undone": 1})


def test_a_zstandard_bomb_is_over_the_size_limit():
    archive, _ = read(response(zstd.compress(bytes(2**23)) * 200, headers={"Content-Encoding": "zstd"}))
    assert archive.skipped == {"over the size limit": 1}


def arc_of(block):
    return f"{URL} 127.0.0.1 19961231000000 text/html {len(block)}\n".encode() + block + b"\n"


def warc_of(block):
    return record("response", block, {"WARC-Target-URI": URL})


@pytest.mark.parametrize("wrap", [arc_of, warc_of])
@pytest.mark.parametrize(
    "status_line",
    [
        "HTTP 200 Document follows",
        "http/1.0 200 ok",
        "HTTP/1.1  200",
        "HTTP/1.1\t200OK",
        "HTTP/2 200",
        "HTTP/1.0",
        "\r\nHTTP/1.1 200 OK",
        "\ufeffHTTP/1.1 200 OK",
        "HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 103 Early Hints\r\nLink: </a.css>\r\n\r\nHTTP/1.1 200 OK",
    ],
)
def test_a_head_that_a_browser_accepts_starts_a_page(status_line, wrap):
    _, pages = read(wrap(f"{status_line}\nContent-type:text/html\n\n".encode() + GERMAN) * 3)
    assert [(page.language, len(page.links)) for page in pages] == [("de", 1)] * 3


@pytest.mark.parametrize("wrap", [arc_of, warc_of])
def test_a_page_with_no_head_counts_and_other_odd_answers_have_their_reasons(wrap):
    blocks = [
        b"<HTML>" + GERMAN,
        b"HTTP 404 Not found\nContent-Type: text/html\n\n",
        b"20120101\np.com. 60 IN A 10.0.0.1",
    ]
    archive, pages = read(b"".join(map(wrap, blocks)))
    assert (len(pages), archive.skipped) == (1, {"status other than 200": 1, "not a response": 1})


@pytest.mark.parametrize("other", ["", "<title/>", '<textarea rows="2" />', "<iframe src='//c.com/>'/>", "<style\n/>"])
def test_xhtml_closes_an_element_with_a_slash(other):
    page = read_page(f'<script src="js/a.js" />{other}'.encode() + GERMAN, headers=XHTML)
    assert (page.language, len(page.links), [script.src for script in page.scripts]) == ("de", 1, ["js/a.js"])


def test_xhtml_has_text_in_cdata_and_no_markup():
    page = read_page(b"<p><![CDATA[" + GERMAN + b"<script/>]]></p>", headers=XHTML)
    assert (page.language, page.links) == ("de", [])


def test_a_slash_closes_no_script_in_a_page_that_is_served_as_html():
    assert read_page(b'<script src="a.js" />' + GERMAN, identified="application/xhtml+xml").links == []
