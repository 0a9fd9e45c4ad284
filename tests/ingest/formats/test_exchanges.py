"""Which of a crawler's exchanges are pages. Each case is read as WARC, WACZ and WAT."""

from collections import Counter
from itertools import chain
from random import Random

import pytest

from tests.support.archives import URL, gzipped, http, read, record, wat_record
from tests.support.packages import wacz

METHOD, NO_BODY, EMBEDDED = "not an answer to GET or POST", "headers with no body", "loaded by another page"
REPLAY, STATUS = "a web archive's replay", "status other than 200"
MEMENTO = {"Memento-Datetime": "Sun, 01 Mar 2015 00:00:00 GMT"}


def request(method="GET", headers=None, url=URL, **fields):
    """As a full record and as an extract."""
    header = {"WARC-Type": "request", "WARC-Target-URI": url} | named(fields)
    lines = "".join(f"{name}: {value}\r\n" for name, value in (headers or {}).items())
    extract = {"HTTP-Request-Metadata": {"Request-Message": {"Method": method}, "Headers": headers or {}}}
    return record("request", f"{method} / HTTP/1.1\r\n{lines}\r\n".encode(), header), wat_record(header, extract)


def answer(body="<p>", headers=None, url=URL, status="200", kind="response", **fields):
    header = {"WARC-Type": kind, "WARC-Target-URI": url} | named(fields)
    extract = {
        "Response-Message": {"Status": status},
        "Headers": {"Content-Type": "text/html", **(headers or {})},
        "Entity-Length": str(len(body)),
    }
    return record(kind, http(body, status, headers), header), wat_record(header, {"HTTP-Response-Metadata": extract})


def named(fields):
    return {f"WARC-{name.replace('_', '-')}": value for name, value in fields.items()}


def outcome(*records):
    """The pages' addresses, and why other captures were skipped."""
    full, extracts = zip(*records, strict=True)
    results = [read(file, "cld2") for file in (b"".join(full), wacz(gzipped(full)), gzipped(extracts))]
    first, *others = [([page.url for page in pages], archive.skipped) for archive, pages in results]
    assert others == [first, first]
    assert len(first[0]) + first[1].total() == len(records)
    return first[0], {reason: count for reason, count in first[1].items() if reason != "not a response"}


@pytest.mark.parametrize("order", [1, -1], ids=["request first", "answer first"])
def test_a_get_with_a_head_and_an_options_is_one_page(order):
    exchanges = [(request("HEAD"), answer("")), (request(), answer()), (request("OPTIONS"), answer(""))]
    assert outcome(*chain(*(pair[::order] for pair in exchanges))) == ([URL], {METHOD: 2})


@pytest.mark.parametrize("kind", ["response", "revisit"])
@pytest.mark.parametrize(
    ("method", "headers", "reason"),
    [
        ("POST", {"Sec-Fetch-Dest": "document"}, None),
        ("GET", {"Sec-Fetch-Dest": "empty", "Sec-Fetch-Mode": "navigate"}, None),
        ("PUT", {}, METHOD),
        ("GET", {"Sec-Fetch-Dest": "iframe", "Sec-Fetch-Mode": "navigate"}, EMBEDDED),
        ("GET", {"sec-fetch-dest": "empty"}, EMBEDDED),
        ("GET", {"Sec-Fetch-Dest": "script"}, EMBEDDED),
        ("POST", {"X-Requested-With": "XMLHttpRequest"}, EMBEDDED),
    ],
)
def test_a_request_says_whether_it_is_for_a_page(kind, method, headers, reason):
    assert outcome(answer(kind=kind), request(method, headers)) == (([], {reason: 1}) if reason else ([URL], {}))


def test_a_browsers_capture_is_one_page():
    assert outcome(
        answer(Resource_Type="document"),
        answer(url="http://widget.com/", Resource_Type="document"),
        request(headers={"Sec-Fetch-Dest": "iframe"}, url="http://widget.com/"),
        answer(url="http://widget.com/part", Resource_Type="XHR"),
        answer(url="http://p.com/a.js", headers={"Content-Type": "text/javascript"}, Resource_Type="script"),
    ) == ([URL], {EMBEDDED: 2, "not HTML": 1})


@pytest.mark.parametrize("seed", range(4))
def test_records_of_one_address_are_paired_by_their_ids_however_they_are_interleaved(seed):
    random, early, records, expected = Random(seed), [], [], Counter()
    for number in range(12):
        method, own, other = random.choice(["GET", "HEAD"]), f"<q{number}>", f"<a{number}>"
        expected[method] += 1
        if seed % 2:
            early.append(request(method, Record_ID=own))
            records.append(answer(Record_ID=other, Concurrent_To=own))
        else:
            records += [answer(Record_ID=other), request(method, Record_ID=own, Concurrent_To=other)]
    random.shuffle(early)
    assert outcome(*early, *records) == ([URL] * expected["GET"], {METHOD: expected["HEAD"]})


def test_a_request_that_got_no_answer_costs_no_other_page():
    assert outcome(request("HEAD", url="http://b.com/"), answer(), request("HEAD", url="http://c.com/")) == ([URL], {})


@pytest.mark.parametrize("headers", [{"Content-Length": "512"}, {"Transfer-Encoding": "chunked"}, {"Allow": "GET"}])
def test_with_no_request_an_empty_answer_shows_by_its_headers_that_it_is_no_page(headers):
    assert outcome(answer("", headers), answer("<p>", headers), answer("", {"Content-Length": "0"})) == (
        [URL, URL],
        {NO_BODY: 1},
    )


@pytest.mark.parametrize("kind", ["response", "revisit"])
def test_a_range_is_a_page_only_if_it_is_the_whole(kind):
    ranges = ["bytes 0-2/3", "bytes 0-2/4", "bytes 1-3/4", "bytes 0-2/*", ""]
    answers = [answer("<p>", {"Content-Range": one}, status="206", kind=kind) for one in ranges]
    assert outcome(*answers) == ([URL], {STATUS: 4})


@pytest.mark.parametrize("url", ["www.example.com/index.html", "//example.com/", "example.com:8080/a", "example.com"])
def test_an_address_may_start_at_its_host(url):
    whole = f"http://{url.removeprefix('//')}"
    assert outcome(answer(url=url)) == ([whole], {})
    _, (page,) = read(record("resource", b"<a href=//b.com>", {"WARC-Target-URI": url, "Content-Type": "text/html"}))
    assert (page.url, page.domain, len(page.links)) == (whole, "example.com", 1)


@pytest.mark.parametrize("url", ["index.html", "urn:text:http://p.com/", "file:///p.com/a", "/p.com/", "me@p.com"])
def test_a_tools_own_resource_is_no_page(url):
    archive, pages = read(record("resource", b"<p>", {"WARC-Target-URI": url, "Content-Type": "text/html"}))
    assert (pages, archive.skipped) == ([], {"not a response": 1})


@pytest.mark.parametrize(
    "url",
    [
        "web.archive.org/web/20150301000000/http://old.com/",
        "https://web.archive.org/web/2015id_/old.com/",
        "https://wayback.archive-it.org/123/20150301000000/https://old.com/",
        "https://arquivo.pt/wayback/20150301000000mp_/http://old.com/",
    ],
)
def test_a_replay_is_no_page_of_the_archive_that_serves_it(url):
    assert outcome(answer(url=url, headers=MEMENTO)) == ([], {REPLAY: 1})


@pytest.mark.parametrize("url", ["https://web.archive.org/web/*/old.com", "http://news.com/20150301000000/story"])
def test_other_addresses_with_a_time_are_pages(url):
    assert outcome(answer(url=url, headers=MEMENTO)) == ([url], {})


def test_a_template_is_no_script_in_an_extract():
    kinds = ["text/template", "text/javascript", "text/plain", "module"]
    head = {"Scripts": [{"url": f"/{kind}", "type": kind} for kind in kinds]}
    extract = {
        "Response-Message": {"Status": "200"},
        "Headers": {"Content-Type": "text/html"},
        "HTML-Metadata": {"Head": head},
    }
    _, (page,) = read(
        wat_record({"WARC-Type": "response", "WARC-Target-URI": URL}, {"HTTP-Response-Metadata": extract})
    )
    assert [script.src[1:] for script in page.scripts] == kinds[1:]
