"""Which domain loads what, against brute force, and the way to it from every count of domains."""

from collections import defaultdict
from urllib.parse import parse_qsl, urlsplit

import pytest
from selectolax.lexbor import LexborHTMLParser

from studies.scripts.study import STUDY
from studies.scripts.tables import large_builds, site_scripts
from tests.support.archives import response
from tests.support.in_process import ingest, keyed, rows, select, write_files
from tests.support.known_loads import chosen, loads, page_choices
from tests.support.pages import table_lines, text_of

FILTERS = [
    ({}, lambda load: True),
    ({"library": "JQUERY"}, lambda load: load.library == "jQuery"),
    ({"library": "jQuery", "version": "1.12.4"}, lambda load: load.version == "1.12.4"),
    ({"library": "jQuery", "version": "none"}, lambda load: load.library == "jQuery" and not load.version),
    ({"host": "Scripts.net"}, lambda load: load.host.endswith("scripts.net")),
    ({"host": "http://203.0.113.7/"}, lambda load: load.host == "203.0.113.7"),
    ({"bare_ip": 1}, lambda load: load.host == "203.0.113.7"),
    ({"only_host": "scripts.net"}, lambda load: load.host == "scripts.net"),
    ({"only_host": "own", "over_http": 0}, lambda load: load.host and not load.external),
    ({"over_http": 1}, lambda load: load.scheme == "http"),
    ({"without_integrity": 1}, lambda load: load.checked is False),
    ({"how": "deferred", "unrecognised": 1}, lambda load: load.how == "deferred" and not load.library),
    ({"how": "markup"}, lambda load: load.how == "markup"),
    ({"how": "implied"}, lambda load: load.how == "implied"),
    ({"owner": "google"}, lambda load: "google" in load.host),
]


def expected(crawl, keeps):
    found = defaultdict(set)
    for page in crawl:
        for x in filter(keeps, loads(page)):
            found[page.domain, x.library, x.version, x.how, x.host or None, x.script, x.scheme, x.checked].add(page.url)
    listed = [
        (
            *key,
            min(urls),
            len(urls),
            *((len(urls) * (scheme == "http"), len(urls) * (not checked)) if scheme else (None, None)),
        )
        for (*key, scheme, checked), urls in found.items()
    ]
    return sorted(listed, key=repr)


def listed(name, **filters):
    columns = [
        "domain",
        "library",
        "version",
        "how",
        "host",
        "script",
        "page",
        "pages",
        "over_http",
        "without_integrity",
    ]
    return sorted((tuple(map(row.get, columns)) for row in rows(name, "site-scripts", **filters)), key=repr)


def test_every_filter_gives_its_rows(known):
    crawl, name, _ = known
    for filters, keeps in FILTERS:
        assert listed(name, **filters) == expected(crawl, keeps) != [], filters
    for choice in page_choices(crawl):
        assert listed(name, **choice) == expected(chosen(crawl, **choice), bool), choice
    assert listed(name, domain=f"www.{crawl[5].host}") == expected(chosen(crawl, suffix=crawl[5].domain), bool)


def test_the_first_rows_of_a_large_table_are_found_without_the_rest(known, monkeypatch):
    monkeypatch.setattr(large_builds, "_FIRST_LAYOUTS", 30)
    monkeypatch.setattr(large_builds, "_MANY_PAGES", 100)
    monkeypatch.setattr(site_scripts, "_FIRST_DOMAINS", 8)
    for filters in ({}, {"library": "jQuery"}):
        selection = select(known[1], "site-scripts", **filters)
        assert selection.count_if_needed(10) is None
        assert all(selection.rows(10, offset) == selection.rows()[offset : offset + 10] for offset in (0, 30, 90, 300))


@pytest.mark.slow
@pytest.mark.parametrize("choice", ["", "?language=de&suffix=com"])
def test_every_count_of_domains_leads_to_so_many(known, visitor, choice):
    name, followed = known[1], 0
    for table in (one for one in STUDY.all_tables if "domains" in [column.name for column in one.columns]):
        page = LexborHTMLParser(visitor.get(f"/d/{name}/tables/{table.name}/{choice}").text)
        links = page.css("td.number a")
        assert links or not table.is_in(select(name, "libraries").build), table.name
        for link in links[:12]:
            url = urlsplit(link.attributes["href"])
            behind = "site-scripts" if url.path.endswith("/sites/") else url.path.split("/")[-2]
            found = rows(name, behind, **dict(parse_qsl(url.query)))
            assert len({row.get("domain") or row["site"] for row in found}) == int(link.text())
            followed += 1
    assert followed > 90


def test_a_row_has_a_page_with_its_date_and_the_pages_say_what_they_list(name, tmp_path, visitor):
    tag = '<script src="//code.jquery.com/jquery-1.12.4.js"></script>'
    pages = {"http://a.com/2": "2021", "http://a.com/1": "2022", "https://a.com/3": "2023", "https://b.com/": "2024"}
    records = [response(tag, url, date=f"{year}-01-01T00:00:00Z") for url, year in pages.items()]
    ingest(name, write_files(tmp_path, {"a.warc": b"".join([*records, response("<p>", "https://c.com/")])}))
    assert keyed(name, "site-scripts", "page", "captured pages over_http", over_http=1) == {
        "http://a.com/1": ("2022-01-01T00:00:00Z", 2, 2)
    }
    page = visitor.get(f"/d/{name}/scripts/sites/?library=jquery&version=1.12.4")
    assert text_of(page, "#finding") == (
        "From 2021 to 2024, at least 2 of 3 domains (66.7%) loaded a script that matches: library jQuery and version "
        "1.12.4."
    )
    assert "A //host/ tag on an http page counts as plain http." in text_of(page)
    assert table_lines(visitor.get(f"/d/{name}/domains/b.com/"), "What it loads") == [
        ["jQuery", "1.12.4", "script tag", "https://code.jquery.com/jquery-1.12.4.js", "1"]
    ]
