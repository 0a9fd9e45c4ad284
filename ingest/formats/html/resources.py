"""What a page has a browser fetch from other domains, besides scripts, and where its translations are."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import can_ada
from turbohtml import Document

from ingest.formats.hosts.urls import WEB_SCHEMES, parse_url, site_of, site_of_host, without_credentials
from ingest.formats.html.references import ScriptTag
from ingest.formats.page import MAX_URL_LENGTH, Alternate, Resource

STYLE, FONT, FRAME = "style", "font", "frame"
MAX_RESOURCES = 200
MAX_ALTERNATES = 300

Reference = tuple[str, str]  # what it is, and its address as the page writes it

_STYLE_ENDING = r"\.css|/css2?|fonts\.googleapis\.com/icon"  # services for fonts have no file names
_KIND_BY_ENDING = re.compile(rf"(?i)[^?#]*(?:(?P<style>{_STYLE_ENDING})|\.(?P<font>woff2?|[ot]tf|eot))(?:[?#]|\s*+\Z)")
_CSS_COMMENT = re.compile(r"/\*(?:[^*]++|\*(?!/))*+(?:\*/)?")
_AT_RULE = re.compile(r"""@(?:import\s*+(?:url\(\s*+)?["']?(?P<style>[^"'()\s]++)|font-face\s*+\{(?P<font>[^}]*+))""")
_CSS_URL = re.compile(r"""url\(\s*+["']?([^"'()\s]++)""", re.IGNORECASE)
_LANGUAGE_TAG = re.compile(r"[a-z]{2,3}(?:-[a-z0-9]{2,8}){0,3}")


class LinkTags(NamedTuple):
    references: list[Reference]
    preloaded: list[ScriptTag]
    alternates: list[tuple[str, str]]  # hreflang and href


def read_link_tags(tree: Document) -> LinkTags:
    found = LinkTags([], [], [])
    for link in tree.select("link:is([rel~=stylesheet i], [rel*=preload i], [hreflang])"):
        rel, href = link.attr("rel") or "", link.attr("href") or ""
        if what := kind_of_link(rel, href, link.attr("as") or ""):
            found.references.append((what, href))
        elif "modulepreload" in (words := rel.lower().split()):
            found.preloaded.append((href, link.attr("integrity")))
        elif "alternate" in words:
            found.alternates.append((link.attr("hreflang") or "", href))
    return found


def references_in(tree: Document) -> Iterator[Reference]:
    """Those of its frames, and of its own CSS."""
    for frame in (*tree.select("iframe"), *tree.select("frame")):
        if frame.attr("srcdoc") is None:
            yield FRAME, frame.attr("src") or ""
    for style in tree.select("style"):
        if _AT_RULE.search(css := style.text):
            yield from _references_in_css(css)


def kind_by_ending(href: str) -> str | None:
    return found.lastgroup if (found := _KIND_BY_ENDING.match(href)) else None


def kind_of_link(rel: str, href: str, destination: str = "") -> str | None:
    """Of a `link` element. The ending tells what is preloaded, and failing that `as`, which WAT does not keep."""
    words = rel.lower().split()
    if "stylesheet" in words:
        return STYLE
    if "preload" not in words:
        return None
    if destination.lower() not in (STYLE, FONT, ""):
        return None
    return kind_by_ending(href) or destination.lower() or None  # pages preload a font service's CSS as a font


def _references_in_css(css: str) -> Iterator[Reference]:
    for found in _AT_RULE.finditer(_CSS_COMMENT.sub("", css)):
        if found[STYLE]:
            yield STYLE, found[STYLE].removesuffix(";")
        else:
            yield from ((FONT, url) for url in _CSS_URL.findall(found[FONT]))


def resolve_resources(references: Iterable[Reference], base: can_ada.URL, own_domain: str) -> list[Resource]:
    """The first of each kind from each host."""
    found: dict[tuple[str, str], Resource] = {}
    for what, reference in references:
        url = parse_url(reference, base) if len(reference) <= MAX_URL_LENGTH and reference.strip() else None
        if url and url.protocol in WEB_SCHEMES and (what, host := url.hostname.removesuffix(".")) not in found:
            domain = site.domain if (site := site_of_host(host)) else None
            if domain != own_domain and len(url.href) <= MAX_URL_LENGTH and len(found) < MAX_RESOURCES:
                found[what, host] = Resource(what, without_credentials(url.href), host, domain)
    return list(found.values())


def resolve_alternates(links: Iterable[tuple[str, str]], base: can_ada.URL) -> list[Alternate]:
    """From each `hreflang` and `href`."""
    found = set()
    for hreflang, href in links:
        language = hreflang.strip().lower().replace("_", "-")
        if (
            _LANGUAGE_TAG.fullmatch(language)
            and len(href) <= MAX_URL_LENGTH
            and (site := site_of(parse_url(href, base)))
        ):
            found.add(Alternate(language, *site))
    return sorted(found)[:MAX_ALTERNATES]
