import gzip
import zlib
from itertools import accumulate
from random import Random

import brotlicffi
import pytest

from ingest.reading.record import UnusableFileError
from tests.support.archives import arc_record, gzipped, read, read_page, record, response

LINK = b'<a href="//b.com">'
BODIES = [f"<p>page {number} {Random(number).randbytes(60).hex()}</p>" for number in range(3)]
RECORDS = [response(body, f"http://p.com/{number}") for number, body in enumerate(BODIES)]
PACKINGS = {"per record": gzipped(RECORDS), "whole file": gzip.compress(b"".join(RECORDS)), "plain": b"".join(RECORDS)}


def chunked(data):
    return b"".join(b"%x\r\n%s\r\n" % (len(part), part) for part in (data[:5], data[5:], b""))


@pytest.mark.parametrize("chunk", [1, 7, 2**16])
@pytest.mark.parametrize("packing", PACKINGS)
def test_every_packing_gives_the_same_pages(packing, chunk):
    archive, pages = read(PACKINGS[packing], chunk=chunk)
    assert ([page.url for page in pages], archive.damage) == ([f"http://p.com/{number}" for number in range(3)], "")


def test_a_gzip_file_cut_anywhere_inside_a_member_is_damaged_and_keeps_the_pages_before():
    data = PACKINGS["per record"]
    ends = list(accumulate(len(gzipped([one])) for one in RECORDS))
    for length in set(range(2, len(data))) - set(ends):
        archive, pages = read(data[:length])
        whole = sum(end <= length for end in ends)
        assert f"byte {length}" in archive.damage or "uncompressed byte" in archive.damage, length
        assert whole <= len(pages) <= whole + 1, length


def test_a_three_page_file_cut_halfway_through_its_last_member_gives_two_pages():
    archive, pages = read(PACKINGS["per record"][: -len(gzipped(RECORDS[2:])) // 2])
    assert (len(pages), "cut" in archive.damage) == (2, True)


def test_a_plain_file_cut_inside_a_record_is_damaged():
    start = len(RECORDS[0])
    for length in range(start + 1, start + len(RECORDS[1]) - 4):
        archive, pages = read(PACKINGS["plain"][:length])
        assert (len(pages), f"byte {start}" in archive.damage) == (1, True), length


def test_corrupt_bytes_never_become_a_page():
    start, stop = len(gzipped(RECORDS[:1])), len(gzipped(RECORDS[:2]))
    for position in range(start + 10, stop):  # past the gzip header, whose date and flags carry no data
        data = bytearray(PACKINGS["per record"])
        data[position] ^= 0x01
        archive, pages = read(bytes(data))
        assert archive.damage, position
        assert [page.url for page in pages][:1] == ["http://p.com/0"]
        assert len(pages) == 1 or "cut" in archive.damage, position


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"<html>no archive</html>", "not a WARC"),
        (gzip.compress(b"one two three four 5\n", mtime=0), "not a WARC"),
        (record("warcinfo", b"") + record("conversion", b"text"), "WET"),
    ],
)
def test_a_file_with_nothing_to_count_is_refused_with_its_cause(data, cause):
    with pytest.raises(UnusableFileError, match=cause):
        read(data)


@pytest.mark.parametrize(
    ("body", "headers"),
    [
        (LINK, {"Content-Encoding": "gzip", "Transfer-Encoding": "chunked"}),
        (LINK, {"Content-Encoding": "br"}),
        (LINK, {"X-Crawler-Content-Encoding": "gzip"}),
        (b"\r\n" + LINK, {}),
        (chunked(LINK), {"transfer-encoding": "Chunked"}),
        (gzip.compress(LINK, mtime=0), {"content-encoding": "GZIP"}),
        (chunked(gzip.compress(LINK, mtime=0)), {"Content-Encoding": "x-gzip", "Transfer-Encoding": "chunked"}),
        (zlib.compress(LINK), {"Content-Encoding": "deflate"}),
        (brotlicffi.compress(LINK), {"Content-Encoding": "br"}),
    ],
)
def test_a_body_is_unpacked_whether_or_not_its_headers_tell_the_truth(body, headers):
    assert [link.host for link in read_page(body, headers=headers).links] == ["b.com"]


def test_every_record_is_a_page_or_is_counted_under_its_reason():
    archive, pages = read(
        record("warcinfo", b"x")
        + record("request", b"GET / HTTP/1.1\r\n\r\n")
        + response("", status="404 Not Found")
        + response("%PDF-1.4", identified="application/pdf")
        + response("{}", headers={"Content-Type": "application/json"})
        + response("", url="http://127.0.0.1/")
        + response("", url="javascript://p.com/")
        + response("", headers={"Content-Type": "text/plain"}, identified="application/xhtml+xml")
        + 2 * response("", headers={"Content-Type": "TEXT/HTML; charset=utf-8"})
    )
    assert len(pages) == 3
    assert archive.skipped == {"not a response": 2, "status other than 200": 1, "not HTML": 2, "no valid host": 2}


@pytest.mark.parametrize("length_error", [-3, 0, 3, 40])
def test_an_arc_length_that_is_slightly_wrong_loses_no_page(length_error):
    records = [arc_record(BODIES[0] + LINK.decode(), f"http://p.com/{n}", length_error * (n < 2)) for n in range(3)]
    archive, pages = read(gzipped(records))
    assert ([len(page.links) for page in pages], archive.damage) == ([1, 1, 1], "")


def test_an_arc_file_cut_inside_a_record_is_damaged():
    first, second = arc_record(BODIES[0]), arc_record(BODIES[1])
    for length in range(1, len(second) - 1):
        archive, pages = read(first + second[:length])
        assert (len(pages), bool(archive.damage)) == (1, True), length
