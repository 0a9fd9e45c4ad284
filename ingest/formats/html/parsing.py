"""One parse of a page, for all its facts and its text.

The parser keeps an index of elements by name until the tree changes. So a selector that starts with one name is cheap,
while any other, or a list of them, walks the whole tree.
"""

import re
from collections.abc import Iterator

import turbohtml
from turbohtml import Document

from ingest.formats.html.challenges import challenge_markers
from ingest.formats.html.markers import generator_markers, markers_in
from ingest.formats.html.references import base_url, distinct_scripts, resolve_links, resolve_modules, resolve_scripts
from ingest.formats.html.resources import read_link_tags, references_in, resolve_alternates, resolve_resources
from ingest.formats.html.script_tags import inline_addresses, read_script_tags
from ingest.formats.html.traits import read_traits, sections_linked
from ingest.formats.html.visible_text import take_visible_text
from ingest.formats.language.codes import UNKNOWN
from ingest.formats.page import Page, Site

_NOSCRIPT_WITH_TEXT = re.compile(r"<noscript\b[^<>]*+>(?:\s++|<(?!/?noscript)[^<>]*+>)*+[^<]", re.IGNORECASE)


def parse_page(url: str, site: Site, html: str, source: bytes | None = None) -> tuple[Page, str]:
    """The page, with no language or date yet, and its visible text.

    `source` saves encoding the HTML again, for a caller who has it in some superset of ASCII.
    """
    tree = _tree_of(html)
    hrefs = {anchor.attr("href") or "" for anchor in tree.select("a[href]") + tree.select("area[href]")}
    base_tag = tree.select_one("base[href]")
    base = base_url(url, base_tag.attr("href") if base_tag else None)
    scripts, links, metas = read_script_tags(tree.select("script")), read_link_tags(tree), list(_metas(tree))
    challenge = challenge_markers(html, scripts.code, has_links=bool(hrefs))
    page = Page(
        url,
        *site,
        UNKNOWN,
        None,
        *resolve_links(hrefs, base, site.domain),
        scripts=resolve_scripts(distinct_scripts(scripts.sources), base),
        inline=inline_addresses(scripts.code, site.domain),
        deferred=resolve_scripts(distinct_scripts(scripts.deferred), base),
        markers=sorted(
            [*markers_in(tree, source or html.encode(), scripts.code), *generator_markers(metas), *challenge]
        ),
        preloaded=resolve_modules(links.preloaded, base),
        imported=resolve_modules(scripts.imported, base),
        resources=resolve_resources([*links.references, *references_in(tree)], base, site.domain),
        alternates=resolve_alternates(links.alternates, base),
        traits=read_traits(dict(metas), sections_linked(hrefs, base.origin)),
    )
    # Text in a <noscript> ends the head and spills into the body, as in a browser that runs no scripts.
    spills = _head_ends_in_noscript(tree) and _NOSCRIPT_WITH_TEXT.search(html.partition("<body")[0])
    return page, take_visible_text(_tree_of(html, scripting=True) if spills else tree)


def _tree_of(html: str, *, scripting: bool = False) -> Document:
    tree = turbohtml.parse(html, positions=False, scripting=scripting, allow_declarative_shadow_roots=False)
    for template in tree.select("template"):
        template.clear()  # its content is no part of the page until a script makes it so
    return tree


def _head_ends_in_noscript(tree: Document) -> bool:
    return any(tag.matches("head > :last-child") for tag in tree.select("noscript"))


def _metas(tree: Document) -> Iterator[tuple[str, str]]:
    for meta in tree.select("meta"):
        yield (meta.attr("property") or meta.attr("name") or "").lower(), meta.attr("content") or ""
