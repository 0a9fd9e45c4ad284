"""One parse of a page, for its links, scripts and language together."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from ingest.reading.detectors import Detector
from ingest.reading.page import Page, Site
from ingest.reading.urls import base_url, resolve_links, resolve_scripts

MAX_INLINE_STRINGS = 64

_INVISIBLE = ["script", "style", "noscript", "iframe", "noembed", "noframes", "svg"]
_CODE_TYPES = re.compile(r"\Z|module|.*(?:java|ecma)script|text/partytown", re.IGNORECASE)

# Starts at the last dot of a host, since a literal first character makes the search fast.
_SUFFIX_AND_PATH = re.compile(r"\.[a-z]{2,12}\\?/(?:[\w.~%@+-]|\\?/){1,120}", re.ASCII)
_REVERSED_LABELS = re.compile(r"[a-z0-9][a-z0-9.-]*")
_MAX_LABELS_LENGTH = 80


def parse_page(url: str, site: Site, html: str, detect: Detector) -> Page:
    tree = LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS)
    base_hrefs = (tag.attrs.sget("href") for tag in tree.tags("base") if "href" in tag.attrs)
    base = base_url(url, next(base_hrefs, None))

    hrefs = [anchor.attrs.sget("href") for anchor in tree.css("a[href], area[href]")]
    links, invalid_links = resolve_links(hrefs, base, site.domain)

    sources, inline_code = [], []
    for tag in tree.tags("script"):
        attributes = tag.attributes
        if "src" in attributes:
            sources.append((attributes["src"] or "", attributes.get("integrity")))
        elif _CODE_TYPES.match((attributes.get("type") or "").strip()):
            inline_code.append(tag.text())
    scripts = resolve_scripts(sources, base)
    inline = _distinct_addresses(inline_code, site.domain)

    tree.strip_tags(_INVISIBLE, recursive=True)
    language, confidence = detect(tree.text(separator=" ", skip_empty=True))
    return Page(url, site.host, site.domain, language, confidence, links, invalid_links, scripts, inline)


def _distinct_addresses(inline_code: Iterable[str], own_domain: str) -> list[str]:
    """Host-and-path strings on other domains. Scripts go first, so that image lists cannot crowd them out."""
    found = dict.fromkeys(address for code in inline_code for address in _addresses(code, own_domain))
    return list(islice(sorted(found, key=lambda address: not address.endswith("js")), MAX_INLINE_STRINGS))


def _addresses(code: str, own_domain: str) -> Iterator[str]:
    for tail in _SUFFIX_AND_PATH.finditer(code):
        before = code[max(0, tail.start() - _MAX_LABELS_LENGTH) : tail.start()]
        if labels := _REVERSED_LABELS.match(before[::-1]):
            address = labels[0][::-1].lstrip(".-") + tail[0].replace("\\", "")
            if f".{own_domain}/" not in f".{address}":
                yield address
