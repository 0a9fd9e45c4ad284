"""A crawler comes to an end, whether or not it reads robots.txt."""

from collections import deque
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest
from django.urls import resolve
from selectolax.lexbor import LexborHTMLParser

from studies.tables.parameters import split_list
from tests.support.crawling import links_in, may_fetch
from tests.support.every_page import dataset_addresses


def crawl(visitor, start, follows, kind_of):
    """The links that it was offered, after it has opened one address of each kind."""
    waiting, kinds, offered = deque([start]), {kind_of(start)}, set()
    while waiting:
        assert len(kinds) < 200, f"there is no end: {waiting[-1]}"
        answer = visitor.get(url := waiting.popleft())
        assert answer.status_code in (200, 302), url
        links = [answer.url] if answer.status_code == 302 else links_in(f"http://localhost{url}", answer.text)
        for link in links:
            offered.add(link)
            if follows(link) and kind_of(link) not in kinds:
                kinds.add(kind_of(link))
                waiting.append(link)
    return offered


def route_of(url):
    return resolve(urlsplit(url).path).url_name


def test_robots_txt_leaves_a_crawler_each_datasets_own_pages(visitor, demo):
    robots = visitor.get("/robots.txt")
    assert robots["Content-Type"].startswith("text/plain")

    def is_allowed(url):
        return may_fetch(robots.text, "CCBot", url)

    offered = crawl(
        visitor, f"/d/{demo}/", lambda url: is_allowed(url) and url.startswith(f"/d/{demo}/"), kind_of=shape
    )
    allowed = set(filter(is_allowed, offered))
    assert {"home", "methods", "dataset", "chart", "graph", "study", "scripts", "table"} <= set(map(route_of, allowed))
    assert all(urlsplit(url).path.endswith("/") for url in allowed)
    assert {urlsplit(url).query for url in allowed} <= {"", "same=0", "same=1", "same=0&min_domains=5"}
    assert all(is_allowed(visitor.get(f"/d/{demo}/{page}/").url) for page in ("languages", "suffixes"))
    assert {"domain", "pair", "csv", "image", "package", "index"} <= set(map(route_of, offered - allowed))
    assert is_allowed("/datasets/?page=2")
    assert not is_allowed("/datasets/?q=a&page=2")


def test_no_file_is_for_crawlers_but_a_shared_link_gets_its_preview(visitor):
    robots = visitor.get("/robots.txt").text
    parts = {"code": "de", "source": "de", "target": "en", "number": 1, "host": "a.org"}
    paths = {urlsplit(one.url).path for one in dataset_addresses("a.csv", None, parts, {})}
    files = {path for path in paths if not path.endswith("/")}
    assert {path for path in files if may_fetch(robots, "CCBot", path)} == set()
    assert may_fetch(robots, "CCBot", "/d/a.csv/")
    assert all(may_fetch(robots, "Twitterbot", url) for url in ("/d/a/chord/?same=0", "/d/a/chord.png?same=0"))
    assert not may_fetch(robots, "Twitterbot", "/sign-in/?sesame=secret")


def shape(url):
    """Addresses of one shape are as many as the data has values. So they are finite if the shapes are."""
    parameters = parse_qsl(urlsplit(url).query)
    return route_of(url), *sorted((name, len(split_list(value))) for name, value in parameters)


@pytest.mark.slow
def test_one_that_ignores_robots_txt_is_led_to_no_longer_and_longer_list(visitor, demo):
    def lists_in(url):
        route, *parameters = shape(url)
        return route, *(one for one in parameters if one[1] > 1 or one[0] in ("having", "lacking"))

    def is_a_page(url):
        return url.startswith(f"/d/{demo}/") and urlsplit(url).path.endswith("/")

    offered = crawl(visitor, f"/d/{demo}/", is_a_page, lists_in)
    searches = {lists_in(url) for url in offered if route_of(url) in ("library-search", "file-search")}
    assert {sum(length for _, length in lists) for _, *lists in searches} == {0, 1}


@pytest.mark.parametrize(("word", "side"), [("with", "having"), ("without", "lacking")])
def test_a_reader_narrows_a_search_with_buttons(visitor, demo, word, side):
    page = LexborHTMLParser(visitor.get(f"/d/{demo}/scripts/libraries/?having=jQuery&language=en&v=1").text)
    button = page.css_first(f'button[aria-label^="{word} "]')
    form, library = button.parent, button.attributes["aria-label"].partition(" ")[2]
    values = {field.attributes["name"]: field.attributes["value"] for field in form.css("input")}
    terms = {"having": "jQuery"} | {side: f"jQuery,{library}" if side == "having" else library}
    assert values == terms | {"language": "en", "v": "1"}
    assert visitor.get(f"{form.attributes['action']}?{urlencode(values)}").status_code == 200
