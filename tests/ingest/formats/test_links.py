from random import Random

import can_ada
import pytest
import tldextract

from ingest.formats.hosts.urls import site_of_name, site_of_url
from ingest.formats.html.references import base_url, resolve_links
from tests.support.archives import URL, read_page


def linked_hosts(html):
    return [link.host for link in read_page(html).links]


@pytest.mark.parametrize(
    ("name", "host", "domain"),
    [
        ("WWW.Example.COM.:8080", "example.com", "example.com"),
        ("www.www.example.com", "www.example.com", "example.com"),
        ("a.blogspot.com", "a.blogspot.com", "blogspot.com"),
        ("news.bbc.co.uk", "news.bbc.co.uk", "bbc.co.uk"),
        ("пример.рф", "xn--e1afmkfd.xn--p1ai", "xn--e1afmkfd.xn--p1ai"),
        ("www.gov.cn", "www.gov.cn", "www.gov.cn"),
        ("GOV.uk.", "www.gov.uk", "www.gov.uk"),
        ("any.ck", "www.any.ck", "www.any.ck"),
    ],
)
def test_a_host_has_one_spelling(name, host, domain):
    assert site_of_name(name) == (host, domain)


@pytest.mark.parametrize("name", ["127.0.0.1", "[::1]", "localhost", "uk", "a.invalidsuffix", "a..com", "a,b.com"])
def test_these_are_not_hosts(name):
    assert site_of_name(name) is None


def test_the_shortcut_to_a_domain_agrees_with_the_suffix_list():
    split = tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None)
    for suffix in split.tlds:
        ending = can_ada.parse(f"http://{suffix.lstrip('!').replace('*', 'any')}").hostname
        for name in (ending, f"a.{ending}", f"b.a.{ending}"):
            site = site_of_name(name)
            expected = split(name).top_domain_under_public_suffix or (f"www.{name}" if "." in name else "")
            assert (site.domain if site else "") == expected, name


def test_a_link_to_a_public_suffix_and_a_page_there_both_count():
    assert read_page('<a href="https://gov.uk/"><a href="//www.gov.uk">').links == [("www.gov.uk", "www.gov.uk")]
    page = read_page('<a href="//www.gov.uk/tax"><a href="//hmrc.gov.uk">', url="https://gov.uk/")
    assert (page.host, page.domain, page.links) == ("www.gov.uk", "www.gov.uk", [("hmrc.gov.uk", "hmrc.gov.uk")])


@pytest.mark.parametrize(
    ("html", "hosts"),
    [
        ('<base href="http://b.com/"><a href="x">', ["b.com"]),
        ('<base target="_top"><base href="//b.com"><base href="//c.com"><a href="/x">', ["b.com"]),
        ('<base href="javascript:x"><a href="//b.com"><a href="x">', ["b.com"]),
        ('<map><area href="https://B.com/x"></map><a href="//b.com/y">', ["b.com"]),
        ('<a href=" \thttp://b.\ncom "><a href="/\\c.com"><a href="https:d.com">', ["b.com", "c.com", "d.com"]),
        ('<a href="http://b.com@c.com/">', ["c.com"]),
        ('<a href="http://p.com.b.com/"><a href="http://p.com@c.com/">', ["c.com", "p.com.b.com"]),
        ('<base href="//b.com"><a href="#top">', ["b.com"]),
        ('<noscript><a href="//b.com"></a></noscript><svg><a href="//c.com"></a></svg>', ["b.com", "c.com"]),
        ('<a href="//sub.p.com"><a href="x"><a href><a name="n"><a href="mailto:a@b.com"><a href="ftp://b.com">', []),
        ('<!-- <a href="//b.com"> --><script>"<a href=//c.com>"</script><template><a href="//d.com"></template>', []),
        ('<img src="//b.com/i.png"><link href="//c.com/s.css"><form action="//d.com">', []),
    ],
)
def test_links_are_what_a_browser_would_follow_to_another_domain(html, hosts):
    assert linked_hosts(html) == hosts


def test_an_invalid_link_is_counted_and_costs_no_other():
    page = read_page('<a href="http://[x">a</a><a href="//b.com">b</a>')
    assert ([link.host for link in page.links], page.invalid_links) == (["b.com"], 1)


@pytest.mark.parametrize("base_href", [None, "https://other.org/a/", "ftp://files.org/", "http://127.0.0.1/"])
def test_shortcuts_agree_with_parsing_every_url_in_full(base_href):
    random, base = Random(4), base_url(URL, base_href)
    pieces = ["http:", "https:", "HTTP:", "//", "b.com", "www.", "p.com", ":80", ":x", "%41", "xn--", *"/\\@?# \t.é1"]
    for _ in range(5000):
        href = "".join(random.choices(pieces, k=random.randint(0, 6)))
        try:
            site = site_of_url((can_ada.parse(base.href) + href).href)
        except ValueError:
            site = None
        assert resolve_links([href], base, "p.com")[0] == ([site] if site and site.domain != "p.com" else []), href


def test_scripts_keep_their_source_their_www_and_their_integrity():
    page = read_page(
        '<script src="a.js?x=1&amp;y=2"></script><script src="a.js?x=1&amp;y=2"></script><script src=""></script>'
        '<script src="//WWW.b.com/B.js" integrity="sha256-x"></script><script src="data:,x"></script>'
    )
    assert page.scripts == [
        ("a.js?x=1&y=2", "http://p.com/d/a.js?x=1&y=2", "p.com", "p.com", None),
        ("//WWW.b.com/B.js", "http://www.b.com/B.js", "www.b.com", "b.com", "sha256-x"),
    ]


def test_inline_code_leaves_only_addresses_on_other_domains():
    page = read_page(
        "<script>var secret = 1; s.src = (ssl ? 'https://ssl' : 'http://www') + '.google-analytics.com/ga.js';"
        'load("https:\\/\\/cdn.b.com\\/w.js?id=7"); load("//p.com/own.js")</script>'
        '<script type="application/ld+json">{"url": "https://c.com/data.js"}</script>'
    )
    assert page.inline == ["*.google-analytics.com/ga.js", "cdn.b.com/w.js"]
