"""Dates, digests, deferred scripts and traits."""

import base64
import hashlib
from datetime import date

import pytest

from ingest.errors import InputError
from ingest.formats.dates import capture_time, first_day, last_day, typed_period
from ingest.formats.readers.revisits import stated_digest
from tests.support.archives import arc_record, gzipped, read, read_page, response, sha1, wat_records

HOTJAR = "r.src='https://static.hotjar.com/c/hotjar-'+id"


def test_warc_arc_and_wat_give_the_same_time():
    time = "2012-01-01T00:00:00Z"
    files = [response("", date=time), arc_record(""), gzipped(wat_records(date=time))]
    assert [read(file)[1][0].captured for file in files] == [time] * 3


@pytest.mark.parametrize(
    ("written", "time"),
    [
        ("2024-03-31T23:59:59.987654321Z", "2024-03-31T23:59:59Z"),
        ("2024-03-31T23:30:00-02:00", "2024-04-01T01:30:00Z"),
        ("2024-03-31 10:00:00", "2024-03-31T10:00:00Z"),
        ("2024-03-31", "2024-03-31T00:00:00Z"),
        ("2024-05", "2024-05-01T00:00:00Z"),
        ("202405", "2024-05-01T00:00:00Z"),
        ("2024", "2024-01-01T00:00:00Z"),
        ("2024-05-02T10:20+01:00", "2024-05-02T09:20:00Z"),
        ("2024-13", None),
        ("199612312359", "1996-12-31T23:59:00Z"),
        ("2024033110203044", "2024-03-31T10:20:30Z"),
        *((bad, None) for bad in ("", "today", "2024-02-30", "1970-01-01T00:00:00Z", "9999-12-31T23:59:59-09:00")),
    ],
)
def test_a_capture_time_is_in_utc_or_unknown(written, time):
    assert capture_time(written) == time


@pytest.mark.parametrize(
    ("typed", "first", "last"),
    [
        ("2024", date(2024, 1, 1), date(2024, 12, 31)),
        (" 2024/2", date(2024, 2, 1), date(2024, 2, 29)),
        ("2023-02-03", date(2023, 2, 3), date(2023, 2, 3)),
        ("20230203", date(2023, 2, 3), date(2023, 2, 3)),
    ],
)
def test_a_period_has_a_first_and_a_last_day(typed, first, last):
    assert (first_day(typed_period(typed)), last_day(typed_period(typed))) == (first, last)


@pytest.mark.parametrize("typed", ["", "24", "03/04/2024", "2024-13", "2023-02-29", "2024-00", "0000", "March"])
def test_anything_else_is_no_period(typed):
    with pytest.raises(InputError, match="Put the year first"):
        typed_period(typed)


def test_a_digest_has_one_spelling_and_is_worked_out_if_none_is_stated():
    spellings = [None, sha1("<p>"), sha1("<p>").lower(), f"SHA-1:{hashlib.sha1(b'<p>').hexdigest()}", sha1("<p>")[5:]]
    assert {read_page("<p>", digest=spelling).digest for spelling in spellings} == {sha1("<p>")}


@pytest.mark.parametrize("algorithm", ["md5", "sha1", "sha224", "sha256", "sha384", "sha512"])
def test_a_digest_is_the_same_in_every_base(algorithm):
    for number in range(20):
        raw = hashlib.new(algorithm, bytes([number])).digest()
        encoders = (base64.b16encode, base64.b32encode, base64.b64encode, base64.urlsafe_b64encode)
        values = [value for encode in encoders for value in (encode(raw).decode(), encode(raw).decode().rstrip("="))]
        found = {stated_digest(f"{label}:{value}") for value in values for label in (algorithm, f"urn:{algorithm}")}
        assert found == {f"{algorithm}:{base64.b32encode(raw).decode().rstrip('=')}"}


@pytest.mark.parametrize(
    ("tag", "sources", "deferred"),
    [
        ('<script data-rocket-src="/a.js">', [], ["/a.js"]),
        ('<script type="text/plain" data-cmp-src="/a.js" data-url="/b">', [], ["/a.js"]),
        ('<script src="data:," data-src="/a.js">', [], ["/a.js"]),
        ('<script type="text/plain" src="/a.js">', ["/a.js"], ["/a.js"]),
        ('<script type="text/template" src="/a.js">', [], []),
        ('<script type="text/x-handlebars" src="/a.js">', [], []),
        ('<script type="application/xml" src="/a.js">', ["/a.js"], ["/a.js"]),
        ('<script type="importmap" src="/a.js">', [], []),
        ('<script type="application/json" data-src="/a.js">', [], []),
        ('<script type="text/template" data-blocked-src="/a.js">', [], ["/a.js"]),
        ('<script type="5f1c-text/javascript" src="/a.js">', ["/a.js"], ["/a.js"]),
        ('<script type=" Module " src="/a.js" defer data-src="/b.js">', ["/a.js"], []),
        ('<script src="/a.js"></script><script type="text/plain" src="/a.js">', ["/a.js"], []),
    ],
)
def test_a_script_that_waits_is_deferred(tag, sources, deferred):
    page = read_page(f"{tag}</script>")
    assert ([one.src for one in page.scripts], [one.src for one in page.deferred]) == (sources, deferred)


def test_parked_code_is_inline_code_and_data_is_not():
    def has_code(kind):
        return read_page(f'<script type="{kind}">{HOTJAR}</script>').inline == ["static.hotjar.com/c/hotjar-"]

    assert all(map(has_code, ["", "text/plain", "rocketlazyloadscript", "didomi/javascript", "text/lazyjs"]))
    assert not any(map(has_code, ["application/ld+json", "text/template", "text/html", "javascript/tmpl", "importmap"]))


def test_traits_are_a_few_meta_tags_and_the_sections_of_the_site():
    page = read_page("""
        <meta charset="utf-8"><meta name="Generator" content="Discourse 3"><meta property="og:type" content="Article">
        <a href="/t/1"><a href="/latest?x"><a href="http://p.com/tags/a"><a href="//b.com/shop/"><a href="/2024/">
    """)
    assert page.traits == ("Discourse 3", "article", ["generator", "og:type"], ["latest", "tags"])


@pytest.mark.parametrize(
    ("code", "counts"),
    [
        ("// load('URL')", False),
        ("a(); //load('URL')", False),
        ("/* see\n * URL\n */", False),
        ("//<![CDATA[\nload('URL') // and more", True),
        ("/* first */ accept('*/*'); load('URL')", True),
        ("a('https://p.com/*'); // last</script><script>load('URL')", True),
    ],
)
def test_an_address_in_a_comment_loads_nothing(code, counts):
    page = read_page(f"<script>{code.replace('URL', 'https://polyfill.io/a.js')}</script>")
    assert page.inline == ["polyfill.io/a.js"] * counts
