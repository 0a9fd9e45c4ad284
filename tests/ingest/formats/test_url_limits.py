"""The same limits, with the same outcomes, for whole pages and for WAT."""

import pytest

from ingest.formats.html import references
from ingest.formats.page import MAX_SCRIPTS, MAX_URL_LENGTH
from ingest.formats.readers import wat
from tests.support.archives import URL, read, record, response, wat_records


def as_warc(url=URL, base=None, links=(), scripts=()):
    tags = [f'<base href="{base}">'] * bool(base) + [f'<a href="{href}"></a>' for href in links]
    return response("".join(tags + [f'<script src="{src}"></script>' for src in scripts]), url)


def as_wat(**parts):
    return wat_records(**parts)[0]


@pytest.fixture(params=[as_warc, as_wat])
def read_one(request):
    """The page, or why it is none."""

    def outcome(**parts):
        archive, pages = read(request.param(**parts), "cld2")
        (only,) = [*pages, *archive.skipped.elements()]
        return only

    return outcome


def padded(start, length=MAX_URL_LENGTH, end=""):
    return start.ljust(length - len(end), "x") + end


LONGEST, TOO_LONG = padded("http://b.com/"), padded("http://b.com/", MAX_URL_LENGTH + 1)
LONG_FOLDER = padded("http://b.com/", MAX_URL_LENGTH - 10, "/")
GROWS = "http://b.com/" + "é" * 2000


@pytest.mark.parametrize(
    "parts",
    [
        *({"url": url} for url in (TOO_LONG, GROWS)),
        *({"base": url} for url in (TOO_LONG, GROWS)),
        *({"scripts": [url]} for url in (TOO_LONG, GROWS)),
        {"url": LONG_FOLDER, "base": "eleven-more"},
        {"base": LONG_FOLDER, "scripts": ["eleven-more"]},
    ],
)
def test_a_page_whose_address_base_or_script_is_too_long_is_counted(read_one, parts):
    assert read_one(**parts) == "over the URL limit"


def test_the_longest_urls_are_read(read_one):
    page = read_one(url=padded("http://p.com/"), base=LONGEST, links=[padded("http://c.com/")], scripts=[LONGEST])
    assert (len(page.url), page.links[0].host, page.scripts[0].url) == (MAX_URL_LENGTH, "c.com", LONGEST)


def test_a_link_that_is_too_long_is_invalid_and_costs_no_other(read_one):
    page = read_one(base=LONG_FOLDER, links=[TOO_LONG, GROWS, "eleven-more", "//c.com"])
    assert ([link.host for link in page.links], page.invalid_links) == (["c.com"], 3)


def test_data_urls_count_towards_no_limit(read_one):
    data = "data:text/javascript," + "x" * 200_000
    page = read_one(base=data, links=[data], scripts=[data, "a.js", *(f"data:,{n}" for n in range(MAX_SCRIPTS))])
    assert ([script.url for script in page.scripts], page.invalid_links) == (["http://p.com/d/a.js"], 0)


def test_scripts_are_limited_in_number_and_in_their_length_together(read_one):
    names = [f"{number}.js" for number in range(MAX_SCRIPTS + 1)]
    assert len(read_one(base=padded("http://b.com/", 120, "/"), scripts=names[1:]).scripts) == MAX_SCRIPTS
    assert read_one(scripts=names) == "over the script limit"
    assert len(read_one(base=LONG_FOLDER, scripts=names[:16]).scripts) == 16
    assert read_one(base=LONG_FOLDER, scripts=names[:17]) == "over the script limit"


def test_integrity_values_count_towards_the_length_of_scripts():
    archive, _ = read(response(f'<script src="a.js" integrity="{"x" * 200_000}"></script>'), "cld2")
    assert archive.skipped == {"over the script limit": 1}


@pytest.mark.parametrize(
    "parts", [{"url": TOO_LONG}, {"base": TOO_LONG, "links": ["./a"]}, {"scripts": map(str, range(MAX_SCRIPTS + 1))}]
)
def test_nothing_past_a_limit_is_resolved(parts, monkeypatch):
    resolved, parse_url = set(), references.parse_url
    monkeypatch.setattr(references, "parse_url", lambda url, base: resolved.add(url) or parse_url(url, base))
    assert read(as_wat(**parts))[1] == []
    assert resolved <= {URL}


def test_a_wat_page_has_the_time_limit_too(monkeypatch):
    monkeypatch.setattr(wat, "PAGE_CPU_SECONDS", 0.001)
    archive, pages = read(as_wat(links=[f"//é{number}.co.uk" for number in range(20_000)]) + as_wat())
    assert (len(pages), archive.skipped) == (1, {"over the time limit": 1})


def test_a_recorded_language_that_is_nested_too_deep_is_unknown():
    page, language = wat_records(language="fr")
    block = language.partition(b"\r\n\r\n")[2].replace(rb"\"code", rb"\"x\": " + b"[" * 10**5)
    _, (page,) = read(page + record("metadata", block, {"Content-Type": "application/json"}))
    assert page.language == "und"
