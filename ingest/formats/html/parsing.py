"""One parse of a page, for its links, scripts, meta tags and text together."""

import re
from typing import NamedTuple

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from ingest.formats.html.references import base_url, distinct_scripts, resolve_links, resolve_scripts
from ingest.formats.html.script_tags import inline_addresses, read_script_tags
from ingest.formats.html.traits import read_traits, sections_linked
from ingest.formats.language.codes import UNKNOWN
from ingest.formats.page import Page, Site

# The last three hold what is shown only in a browser that lacks them.
INVISIBLE = {"script", "style", "noscript", "iframe", "noembed", "noframes", "svg", "video", "audio", "canvas"}

# Each query walks the whole tree, and lexbor matches a list sooner inside :is().
_WANTED = f":is([href], meta, {', '.join(INVISIBLE)})"
_MAYBE_HIDDEN = "[hidden], dialog, [style]:is([style*=none i][style*=display i], [style*=visibility i])"
_HIDING_STYLE = re.compile(r"(?<![\w-])(?:display\s*+:\s*+none|visibility\s*+:\s*+hidden)", re.IGNORECASE)
_NOSCRIPT = re.compile(r"<noscript\b(?:[^<]++|<(?!/?noscript))*+</noscript\s*>", re.IGNORECASE)
_NOSCRIPT_WITH_TEXT = re.compile(r"<noscript\b[^<>]*+>(?:\s++|<(?!/?noscript)[^<>]*+>)*+[^<]", re.IGNORECASE)


class _Contents(NamedTuple):
    hrefs: set[str]
    base_hrefs: list[str]
    scripts: list[LexborNode]
    metas: dict[str, str]
    tree: LexborHTMLParser  # of what is shown
    head_ends_in_noscript: bool


def parse_page(url: str, site: Site, html: str) -> tuple[Page, str]:
    """The page, with no language or date yet, and its visible text."""
    hrefs, base_hrefs, scripts, metas, tree, head_ends_in_noscript = _contents_of(html)
    # Text in a <noscript> ends the head and spills into the body, as in a browser that runs no scripts.
    if head_ends_in_noscript and _NOSCRIPT_WITH_TEXT.search(html.partition("<body")[0]):
        tree = _contents_of(_NOSCRIPT.sub("", html)).tree

    base = base_url(url, base_hrefs[0] if base_hrefs else None)
    tags = read_script_tags(scripts)
    page = Page(
        url,
        *site,
        UNKNOWN,
        None,
        *resolve_links(hrefs, base, site.domain),
        scripts=resolve_scripts(distinct_scripts(tags.sources), base),
        inline=inline_addresses(tags.code, site.domain),
        deferred=resolve_scripts(distinct_scripts(tags.deferred), base),
        traits=read_traits(metas, sections_linked(hrefs, base.origin)),
    )
    return page, tree.text(separator=" ", skip_empty=True)


def _contents_of(html: str) -> _Contents:
    tree = LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS)
    head_ends_in_noscript = bool(tree.head and (last := tree.head.last_child) and last.tag == "noscript")
    hrefs, base_hrefs, scripts, metas = set(), [], [], {}
    for element in tree.css(_WANTED):
        tag = element.tag
        if tag in ("a", "area"):
            hrefs.add(element.attrs.sget("href"))
        elif tag in INVISIBLE:
            element.decompose(recursive=False)  # takes it out of the tree, and leaves it whole
            if tag == "script":
                scripts.append(element)
        elif tag == "meta":
            meta = element.attributes
            metas[(meta.get("property") or meta.get("name") or "").lower()] = meta.get("content") or ""
        elif tag == "base" and "href" in element.attrs:
            base_hrefs.append(element.attrs.sget("href"))
    for element in filter(_is_hidden, tree.css(_MAYBE_HIDDEN)):
        element.decompose(recursive=False)
    return _Contents(hrefs, base_hrefs, scripts, metas, tree, head_ends_in_noscript)


def _is_hidden(element: LexborNode) -> bool:
    """What only waits to be shown is not: a whole page until it has loaded, or a part that React streams in."""
    attributes = element.attributes
    if element.tag in ("html", "body") or (attributes.get("id") or "").startswith("S:"):
        return False
    is_closed = element.tag == "dialog" and "open" not in attributes
    is_marked = attributes.get("hidden", "until-found") != "until-found"
    return is_closed or is_marked or bool(_HIDING_STYLE.search(attributes.get("style") or ""))
