"""One parse of a page, for its links, scripts and text together."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from ingest.reading.language_codes import UNKNOWN
from ingest.reading.page import Page, Site
from ingest.reading.references import ScriptTag, base_url, distinct_scripts, resolve_links, resolve_scripts

MAX_INLINE_STRINGS = 64
INVISIBLE = {"script", "style", "noscript", "iframe", "noembed", "noframes", "svg"}

_WANTED = ", ".join(["[href]", *INVISIBLE])  # in one query, since each walks the whole tree
_CODE_TYPES = re.compile(r"\Z|module|.*(?:java|ecma)script|text/partytown", re.IGNORECASE)

# Starts at the last dot of a host, since a literal first character makes the search fast.
_SUFFIX_AND_PATH = re.compile(r"\.[a-z]{2,12}+\\?+/(?:[\w.~%@+/-]|\\/){1,120}", re.ASCII)
_REVERSED_LABELS = re.compile(r"[a-z0-9][a-z0-9.-]*")
_MAX_LABELS_LENGTH = 80


def parse_page(url: str, site: Site, html: str) -> tuple[Page, str]:
    """The page, with no language yet, and its visible text."""
    tree = LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS)
    hrefs, base_hrefs, scripts = [], [], []
    for element in tree.css(_WANTED):
        tag = element.tag
        if tag in ("a", "area"):
            hrefs.append(element.attrs.sget("href"))
        elif tag in INVISIBLE:
            element.decompose(recursive=False)  # takes it out of the tree, and leaves it whole
            if tag == "script":
                scripts.append(element)
        elif tag == "base" and "href" in element.attrs:
            base_hrefs.append(element.attrs.sget("href"))
    text = tree.text(separator=" ", skip_empty=True)

    base = base_url(url, base_hrefs[0] if base_hrefs else None)
    links, invalid_links = resolve_links(set(hrefs), base, site.domain)
    sources, inline_code = _sources_and_code(scripts)
    files, inline = resolve_scripts(distinct_scripts(sources), base), _distinct_addresses(inline_code, site.domain)
    return Page(url, site.host, site.domain, UNKNOWN, None, links, invalid_links, files, inline), text


def _sources_and_code(scripts: Iterable[LexborNode]) -> tuple[list[ScriptTag], str]:
    """The tags with a source, and all inline JavaScript."""
    sources, inline_code = [], []
    for script in scripts:
        attributes = script.attributes
        if "src" in attributes:
            sources.append((attributes["src"] or "", attributes.get("integrity")))
        elif _CODE_TYPES.match((attributes.get("type") or "").strip()):
            inline_code.append(script.text())
    return sources, " ".join(inline_code)


def _distinct_addresses(inline_code: str, own_domain: str) -> list[str]:
    """Host-and-path strings on other domains. Scripts go first, so that image lists cannot crowd them out."""
    found = dict.fromkeys(_addresses(inline_code, own_domain))
    return list(islice(sorted(found, key=lambda address: not address.endswith("js")), MAX_INLINE_STRINGS))


def _addresses(code: str, own_domain: str) -> Iterator[str]:
    for tail in _SUFFIX_AND_PATH.finditer(code):
        before = code[max(0, tail.start() - _MAX_LABELS_LENGTH) : tail.start()]
        if labels := _REVERSED_LABELS.match(before[::-1]):
            address = labels[0][::-1].lstrip(".-") + tail[0].replace("\\", "")
            if f".{own_domain}/" not in f".{address}":
                yield address
