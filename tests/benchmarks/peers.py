"""The fastest other readers, written with care: FastWARC with Resiliparse for WARC, and with msgspec for WAT.

They find links, scripts and a language, with the product's own URL parser, cache of hosts and language model. They keep
no other fact, count hidden text, and guard against no page and no cut file.
"""

import msgspec
from fastwarc.warc import ArchiveIterator, WarcRecordType
from resiliparse.parse.encoding import detect_encoding, map_encoding_to_html5
from resiliparse.parse.html import HTMLTree

from ingest.formats.hosts.urls import parse_url, site_of, site_of_host
from ingest.formats.page import Page, Script
from ingest.formats.readers.wat_schema import WatRecord

_EXCERPT = 512


def read_warc(path, model):
    for record in ArchiveIterator(str(path), WarcRecordType.response):
        if record.http_headers.status_code != 200:
            continue
        body = record.reader.read()
        stated = record.http_charset and map_encoding_to_html5(record.http_charset)
        tree = HTMLTree.parse_from_bytes(body, stated or detect_encoding(body, from_html_meta=True))
        # Walking a list of nodes is a hundred times slower than walking a slice of it.
        hrefs = {anchor.getattr("href") for anchor in tree.document.query_selector_all("a[href], area[href]")[:]}
        sources = []
        for element in tree.document.query_selector_all("script, style, noscript")[:][::-1]:
            if element.tag == "script" and (source := element.getattr("src")):
                sources.append(source)
            element.decompose()
        base = tree.head.query_selector("base[href]")
        language = _language(model, tree.body.text if tree.body else "")
        yield _page(record.headers["WARC-Target-URI"], base and base.getattr("href"), hrefs, sources, *language)


def read_wat(path):
    for envelope in envelopes(path):
        if (response := envelope.payload.response) and response.message.status == "200":
            html = response.html
            hrefs = {link.url for link in html.links if link.path in ("A@/href", "AREA@/href")}
            sources = [script.url for script in html.head.scripts if script.url]
            yield _page(envelope.header.url, html.head.base, hrefs, sources, "und", None)


def envelopes(path):
    decode = msgspec.json.Decoder(WatRecord).decode
    for record in ArchiveIterator(str(path), WarcRecordType.metadata, parse_http=False):
        yield decode(record.reader.read()).envelope


def _language(model, text):
    text = " ".join(text.split())
    start = max(0, len(text) - _EXCERPT) // 2
    (label,), (confidence,) = model.predict(text[start : start + _EXCERPT].lower())
    return label.removeprefix("__label__"), confidence


def _page(address, base_href, hrefs, sources, language, confidence):
    url = parse_url(address)
    base, own = (base_href and parse_url(base_href, url)) or url, site_of(url)
    leaving = (href for href in hrefs if "//" in href) if base.host == url.host else hrefs
    links = sorted({site for href in leaving if (site := site_of(parse_url(href, base))) and site.domain != own.domain})
    scripts = [
        Script(source, script.href, script.hostname, site.domain, None)
        for source in sources
        if (script := parse_url(source, base)) and (site := site_of_host(script.hostname))
    ]
    return Page(address, *own, language, confidence, links, 0, scripts, [])
