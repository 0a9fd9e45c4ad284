import gzip
from itertools import accumulate
from random import Random

import pytest

from ingest.formats.archives.record import UnusableFileError
from tests.support.archives import arc_record, gzipped, http, read, record, response, sha1

LINK = b'<a href="//b.com">'
BODIES = [f"<p>page {number} {Random(number).randbytes(60).hex()}</p>" for number in range(3)]
RECORDS = [response(body, f"http://p.com/{number}") for number, body in enumerate(BODIES)]
PACKINGS = {"per record": gzipped(RECORDS), "whole file": gzip.compress(b"".join(RECORDS)), "plain": b"".join(RECORDS)}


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


@pytest.mark.parametrize("ending", ["</html>", "text", '<a href="https://b.com/">', "\n", "a:b\nc:d"])
def test_an_arc_file_needs_no_newline_between_its_records(ending):
    records = [arc_record(body + ending, f"http://p.com/{n}")[:-1] for n, body in enumerate(BODIES)]
    for data in (b"".join(records), gzipped(records)):
        archive, pages = read(data)
        assert ([page.url for page in pages], archive.damage) == ([f"http://p.com/{n}" for n in range(3)], "")
        assert [page.digest for page in pages] == [sha1(body + ending) for body in BODIES]


@pytest.mark.parametrize("write", [response, arc_record])
@pytest.mark.parametrize("length", [8100, 9000, 300_000, 5_000_000])
def test_a_long_address_costs_at_most_its_own_record(write, length):
    archive, pages = read(gzipped(write("<p>", url) for url in (f"http://p.com/{'a' * length}", "http://p.com/") * 2))
    expected = (4, {}) if length < 8192 else (2, {"over the URL limit": 2})
    assert (len(pages), archive.skipped, archive.damage) == (*expected, "")


def test_html_resources_with_web_addresses_are_pages():
    def resource(url, content_type="text/html; charset=utf-8"):
        return record("resource", LINK, {"WARC-Target-URI": url, "Content-Type": content_type})

    others = [resource("file:///a.html"), resource("urn:text:http://p.com/"), resource("http://p.com/a", "image/png")]
    archive, pages = read(b"".join([*others, *(resource(f"https://p.com/{number}") for number in range(3))]))
    assert [len(page.links) for page in pages] == [1, 1, 1]
    assert (archive.kind, archive.skipped) == ("warc", {"not a response": 2, "not HTML": 1})


def test_a_response_in_segments_is_skipped_under_its_own_reason():
    fields = {"WARC-Target-URI": "http://p.com/", "WARC-Segment-Number": 1}
    segments = record("response", http("<p>Only"), fields) + record(
        "continuation", LINK, fields | {"WARC-Segment-Number": 2}
    )
    archive, pages = read(segments + RECORDS[0])
    assert (len(pages), archive.skipped) == (1, {"split over several records": 1, "not a response": 1})
