"""The baselines for reading: the same pages from the same files, by the packages' plainest use.

They do a little less than the product: they keep no addresses from inline code, and guard against no page.
"""

import json
from urllib.parse import urljoin, urlsplit

import tldextract
from bs4 import BeautifulSoup
from selectolax.lexbor import LexborHTMLParser
from w3lib.encoding import html_to_unicode
from warcio import ArchiveIterator

from ingest.formats.page import Page, Script, Site

split_name = tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None)

_INVISIBLE = ["script", "style", "noscript"]


def with_selectolax(path, model):
    for url, html in _documents(path):
        tree = LexborHTMLParser(html)
        base = tree.css_first("base[href]")
        base_href = base.attributes.get("href") if base else None
        hrefs = [anchor.attributes.get("href") for anchor in tree.css("a[href], area[href]")]
        sources = [script.attributes.get("src") for script in tree.css("script[src]")]
        tree.strip_tags(_INVISIBLE)
        yield _page(url, base_href, hrefs, sources, *_language(model, tree.text(separator=" ")))


def with_beautiful_soup(path, model):
    for url, html in _documents(path):
        soup = BeautifulSoup(html, "html.parser")
        base = soup.find("base", href=True)
        hrefs = [anchor["href"] for anchor in soup.find_all(["a", "area"], href=True)]
        sources = [script["src"] for script in soup.find_all("script", src=True)]
        for tag in soup(_INVISIBLE):
            tag.extract()
        yield _page(url, base["href"] if base else None, hrefs, sources, *_language(model, soup.get_text(" ")))


def with_json(path):
    with path.open("rb") as file:
        for record in ArchiveIterator(file):
            if record.rec_type != "metadata":
                continue
            envelope = json.loads(record.content_stream().read())["Envelope"]
            response = envelope["Payload-Metadata"].get("HTTP-Response-Metadata")
            if response and response["Response-Message"]["Status"] == "200":
                html = response.get("HTML-Metadata", {})
                head, links = html.get("Head", {}), html.get("Links", [])
                hrefs = [link.get("url") for link in links if link.get("path") in ("A@/href", "AREA@/href")]
                sources = [script.get("url") for script in head.get("Scripts", [])]
                url = envelope["WARC-Header-Metadata"]["WARC-Target-URI"]
                yield _page(url, head.get("Base"), hrefs, sources, "und", None)


def _documents(path):
    with path.open("rb") as file:
        for record in ArchiveIterator(file):
            if record.rec_type == "response" and record.http_headers.get_statuscode() == "200":
                url, content_type = record.rec_headers["WARC-Target-URI"], record.http_headers["Content-Type"]
                yield url, html_to_unicode(content_type, record.content_stream().read(), url=url)[1]


def _language(model, text):
    (label,), (confidence,) = model.predict(" ".join(text.lower().split()))
    return label.removeprefix("__label__"), confidence


def _page(url, base_href, hrefs, sources, language, confidence):
    _, own = _resolve(url, "")
    base = (base_href and _resolve(url, base_href)[0]) or url
    targets = {_resolve(base, href)[1] for href in hrefs}
    links = sorted(site for site in targets if site and site.domain != own.domain)
    resolved = ((source, *_resolve(base, source)) for source in sources if source)
    scripts = [Script(source, address, site.host, site.domain, None) for source, address, site in resolved if site]
    return Page(url, own.host, own.domain, language, confidence, links, 0, scripts, [])


def _resolve(base, reference):
    try:
        url = urljoin(base, (reference or "").strip())
        parts = urlsplit(url)
    except ValueError:
        return None, None
    host = (parts.hostname or "").removeprefix("www.")
    domain = parts.scheme in ("http", "https") and split_name(host).top_domain_under_public_suffix
    return url, Site(host, domain) if domain else None
