"""Markers of frameworks, modules, third parties and translations."""

import json
from random import Random

import pytest
from selectolax.lexbor import LexborHTMLParser
from w3lib.encoding import html_to_unicode
from warcio import ArchiveIterator

from ingest.formats.hosts.urls import site_of_url
from ingest.formats.html.parsing import parse_page
from ingest.formats.html.references import base_url, resolve_links
from ingest.formats.html.resources import MAX_RESOURCES
from ingest.formats.page import MAX_SCRIPTS
from tests.support.archives import URL, read, read_page, wat_record

MARKUP = {
    '<div x-data="{ open: false }">': ("[x-data]", ""),
    "<p data-v-1a2b3c4d>": ("[data-v-*]", ""),
    '<p class="a svelte-1x2y3z">': (".svelte-*", ""),
    '<app-root ng-version="17.1.0">': ("[ng-version]", "17.1.0"),
    '<div q:version="1.4.5">': ("[q:version]", "1.4.5"),
    "<div id=__next>": ("#__next", ""),
    '<template v-if="open"></template>': ("[v-if]", ""),
    "<astro-island>": ("astro-island", ""),
    '<a data-hx-get="/more">': ("[data-hx-get]", ""),
    '<meta name="Generator" content=" Hugo 0.121.1">': ("generator", "Hugo 0.121.1"),
}
NO_MARKUP = ["<!-- {} -->", "<textarea>{}</textarea>", "<script>html = `{}`</script>", "<template>{}</template>"]


@pytest.mark.parametrize("markup", MARKUP)
def test_a_marker_counts_only_where_it_is_markup(markup):
    assert read_page(f"<body>{markup}").markers == [MARKUP[markup]]
    for frame in NO_MARKUP:
        assert read_page("<body>" + frame.format(markup)).markers == [], frame
    assert read_page(f"<pre>{markup.replace('<', '&lt;')}</pre>").markers == []


def test_a_seeded_mix_of_markup_and_samples_has_the_markers_of_its_markup():
    random = Random(4)
    for _ in range(60):
        real, shown = random.sample(list(MARKUP), 3), random.sample(list(MARKUP), 4)
        parts = real + [random.choice(NO_MARKUP).format(markup) for markup in shown]
        html = "<body>" + "é".join(random.sample(parts, len(parts)))
        encoding = random.choice(["utf-8", "utf-16", "cp1252"])
        page = read_page(html.encode(encoding), headers={"Content-Type": f"text/html; charset={encoding}"})
        assert page.markers == sorted(MARKUP[markup] for markup in real), html


@pytest.mark.parametrize(
    ("html", "is_marked"),
    [
        ("<script>window.__NUXT__={}</script>", True),
        ("<script>if (window.__NUXT__ === undefined) {}</script>", False),
        ("<code>window.__NUXT__={}</code>", False),
    ],
)
def test_a_global_marks_a_page_whose_code_sets_it(html, is_marked):
    assert read_page(html).markers == [("window.__NUXT__", "")] * is_marked


def test_modules_are_found_in_preloads_import_maps_and_imports():
    pins = {"imports": {"a": "https://cdn.b.com/a.js", "none": None}, "scopes": {"/x/": {"a": "./old.js"}}}
    page = read_page(
        '<link rel="modulepreload" href="/chunk.js" integrity="sha256-x"><link rel="preload" as="script" href="/no.js">'
        f"<script type=importmap>{json.dumps(pins)}</script><script type=importmap>{{broken</script>"
        '<script type="module">import a from "a"; import{b}from\'//c.com/b.js\'; import("/late.js")\n'
        '// import "/old.js"\n</script><script>text = \'import "/classic.js"\'</script>'
    )
    assert [(one.url, one.integrity) for one in page.preloaded] == [("http://p.com/chunk.js", "sha256-x")]
    assert [one.url for one in page.imported] == [
        "https://cdn.b.com/a.js",
        "http://p.com/d/old.js",
        "http://c.com/b.js",
        "http://p.com/late.js",
    ]


def test_a_page_with_too_many_modules_keeps_the_first():
    page = read_page("".join(f"<link rel=modulepreload href=/{number}.js>" for number in range(MAX_SCRIPTS + 5)))
    assert [one.src for one in page.preloaded] == [f"/{number}.js" for number in range(MAX_SCRIPTS)]


@pytest.mark.parametrize(
    ("html", "found"),
    [
        ('<link rel="Alternate StyleSheet" href="//www.b.com/a">', [("style", "www.b.com")]),
        (
            '<link rel=preload as=style href="//b.com/a"><link rel=preload as=font href="//b.com/f">',
            [("style", "b.com"), ("font", "b.com")],
        ),
        ('<link rel=preload as=image href="//b.com/a.css">', []),
        ('<link rel=preload as=font href="//b.com/css2?family=A">', [("style", "b.com")]),
        ('<link rel=preconnect href="//b.com"><a href="//b.com/a.css">', []),
        (
            "<style>@import url('//b.com/a?x=1;2'); @import \"//c.com/a\";</style>",
            [("style", "b.com"), ("style", "c.com")],
        ),
        ("<style>/* @import '//b.com/a'; */ p { background: url(//b.com/a.png) }</style>", []),
        ("<style>@font-face { src: local(A), url(//b.com/f) format('woff') }</style>", [("font", "b.com")]),
        ('<noscript><iframe src="//b.com/ns.html"></iframe></noscript>', [("frame", "b.com")]),
        ('<frameset><frame src="//b.com/"></frameset>', [("frame", "b.com")]),
        ('<iframe data-src="//b.com/"></iframe><iframe src="about:blank"></iframe><iframe srcdoc src="//b.com/">', []),
        ('<iframe src="//cdn.p.com/"></iframe><link rel=stylesheet href="/own.css">', []),
        ('<base href="//b.com/"><link rel=stylesheet href="a.css"><iframe src=" "></iframe>', [("style", "b.com")]),
    ],
)
def test_a_third_party_is_what_the_html_has_a_browser_fetch(html, found):
    assert [(one.what, one.host) for one in read_page(html).resources] == found


def test_each_host_is_kept_once_for_a_kind_and_without_credentials():
    hosts = ["al:secret@b.com", "b.com", *(f"h{number}.com" for number in range(MAX_RESOURCES))]
    page = read_page("".join(f'<iframe src="//{host}/{number}"></iframe>' for number, host in enumerate(hosts)))
    assert page.resources[:2] == [
        ("frame", "http://b.com/0", "b.com", "b.com"),
        ("frame", "http://h0.com/2", "h0.com", "h0.com"),
    ]
    assert len(page.resources) == MAX_RESOURCES


def test_wat_tells_fonts_and_imports_by_their_addresses():
    links = [{"url": "//a.com/s?a=1&amp;b", "rel": "stylesheet"}, {"url": "//b.com/f.woff2?v=1", "rel": "preload"}]
    in_css = ["//fonts.googleapis.com/css2?family=Lato", "//c.com/f.TTF", "//d.com/photo.jpg"]
    references = [{"path": "IFRAME@/src", "url": "//e.com/"}, *({"path": "STYLE/#text", "href": url} for url in in_css)]
    response = {
        "Response-Message": {"Status": "200"},
        "Headers": {"Content-Type": "text/html"},
        "HTML-Metadata": {"Head": {"Link": links}, "Links": references},
    }
    _, (page,) = read(
        wat_record({"WARC-Type": "response", "WARC-Target-URI": URL}, {"HTTP-Response-Metadata": response})
    )
    assert [(one.what, one.url) for one in page.resources] == [
        ("style", "http://a.com/s?a=1&b"),
        ("font", "http://b.com/f.woff2?v=1"),
        ("frame", "http://e.com/"),
        ("style", "http://fonts.googleapis.com/css2?family=Lato"),
        ("font", "http://c.com/f.TTF"),
    ]


def test_alternates_keep_their_language_and_site():
    tags = {"de_AT": "/at/", "fr": "//www.p.fr/", "x-default": "/", "": "/", "not a tag": "/", "es": "mailto:a@p.com"}
    html = "".join(f'<link rel=alternate hreflang="{tag}" href="{href}">' for tag, href in tags.items())
    page = read_page(f'{html}<link rel=canonical hreflang=it href="/"><a hreflang=nl href="/nl/">')
    assert page.alternates == [("de-at", "p.com", "p.com"), ("fr", "p.fr", "p.fr")]


def test_another_parser_finds_the_same_links_and_scripts_on_real_pages(reference_data):
    pages = 0
    with (reference_data / "site-types" / "pages.warc.gz").open("rb") as file:
        for record in filter(lambda record: record.rec_type == "response", ArchiveIterator(file)):
            url = record.rec_headers["WARC-Target-URI"]
            _, html = html_to_unicode(record.http_headers["Content-Type"], record.content_stream().read())
            page, _ = parse_page(url, site := site_of_url(url), html)
            tree = LexborHTMLParser(html)
            base = base_url(url, (tag := tree.css_first("base[href]")) and tag.attrs.sget("href"))
            hrefs = {anchor.attrs.sget("href") for anchor in tree.css("a[href], area[href]")}
            assert (page.links, page.invalid_links) == resolve_links(hrefs, base, site.domain), url
            assert {one.src for one in page.scripts} <= {tag.attrs.sget("src") for tag in tree.css("script[src]")}
            pages += 1
    assert pages == 707
