"""One parse of a page, for its links, scripts, meta tags and text together."""

import re
from dataclasses import dataclass, field

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from ingest.formats.html.markers import GENERATOR, generator_markers, markers_in_code, markers_in_tree
from ingest.formats.html.references import (
    ScriptTag,
    base_url,
    distinct_scripts,
    resolve_links,
    resolve_modules,
    resolve_scripts,
)
from ingest.formats.html.resources import (
    FRAME,
    Reference,
    kind_of_link,
    references_in_css,
    resolve_alternates,
    resolve_resources,
)
from ingest.formats.html.script_tags import inline_addresses, read_script_tags
from ingest.formats.html.traits import read_traits, sections_linked
from ingest.formats.language.codes import UNKNOWN
from ingest.formats.page import Marker, Page, Site

# The last three hold what is shown only in a browser that lacks them.
INVISIBLE = {"script", "style", "noscript", "iframe", "noembed", "noframes", "svg", "video", "audio", "canvas"}

# Each query walks the whole tree, and lexbor matches a list sooner inside :is().
_WANTED = f":is([href], meta, frame, {', '.join(INVISIBLE)})"
_MAYBE_HIDDEN = "[hidden], dialog, [style]:is([style*=none i][style*=display i], [style*=visibility i])"
_HIDING_STYLE = re.compile(r"(?<![\w-])(?:display\s*+:\s*+none|visibility\s*+:\s*+hidden)", re.IGNORECASE)
_NOSCRIPT = re.compile(r"<noscript\b(?:[^<]++|<(?!/?noscript))*+</noscript\s*>", re.IGNORECASE)
_NOSCRIPT_WITH_TEXT = re.compile(r"<noscript\b[^<>]*+>(?:\s++|<(?!/?noscript)[^<>]*+>)*+[^<]", re.IGNORECASE)


@dataclass
class _Contents:
    tree: LexborHTMLParser  # of what is shown
    head_ends_in_noscript: bool
    markers: list[Marker]
    hrefs: set[str] = field(default_factory=set)
    base_hrefs: list[str] = field(default_factory=list)
    scripts: list[LexborNode] = field(default_factory=list)
    metas: dict[str, str] = field(default_factory=dict)
    generators: list[str] = field(default_factory=list)
    preloaded: list[ScriptTag] = field(default_factory=list)
    references: list[Reference] = field(default_factory=list)
    alternates: list[tuple[str, str]] = field(default_factory=list)


def parse_page(url: str, site: Site, html: str) -> tuple[Page, str]:
    """The page, with no language or date yet, and its visible text."""
    found = _contents_of(html)
    tree = found.tree
    # Text in a <noscript> ends the head and spills into the body, as in a browser that runs no scripts.
    if found.head_ends_in_noscript and _NOSCRIPT_WITH_TEXT.search(html.partition("<body")[0]):
        tree = _contents_of(_NOSCRIPT.sub("", html)).tree

    base = base_url(url, found.base_hrefs[0] if found.base_hrefs else None)
    tags = read_script_tags(found.scripts)
    page = Page(
        url,
        *site,
        UNKNOWN,
        None,
        *resolve_links(found.hrefs, base, site.domain),
        scripts=resolve_scripts(distinct_scripts(tags.sources), base),
        inline=inline_addresses(tags.code, site.domain),
        deferred=resolve_scripts(distinct_scripts(tags.deferred), base),
        markers=sorted([*found.markers, *markers_in_code(tags.code), *generator_markers(found.generators)]),
        preloaded=resolve_modules(found.preloaded, base),
        imported=resolve_modules(tags.imported, base),
        resources=resolve_resources(found.references, base, site.domain),
        alternates=resolve_alternates(found.alternates, base),
        traits=read_traits(found.metas, sections_linked(found.hrefs, base.origin)),
    )
    return page, tree.text(separator=" ", skip_empty=True)


def _contents_of(html: str) -> _Contents:
    tree = LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS)
    head_ends_in_noscript = bool(tree.head and (last := tree.head.last_child) and last.tag == "noscript")
    found = _Contents(tree, head_ends_in_noscript, list(markers_in_tree(tree, html)))
    for element in tree.css(_WANTED):
        tag = element.tag
        if tag in ("a", "area"):
            found.hrefs.add(element.attrs.sget("href"))
        elif tag == "script":
            found.scripts.append(element)
        elif tag == "meta":
            _add_meta(element.attributes, found)
        elif tag == "link":
            _add_link(element.attributes, found)
        elif tag == "style":
            found.references.extend(references_in_css(element.text()))
        elif tag in ("iframe", "frame") and "srcdoc" not in element.attrs:
            found.references.append((FRAME, element.attrs.sget("src")))
        elif tag == "base" and "href" in element.attrs:
            found.base_hrefs.append(element.attrs.sget("href"))
        if tag in INVISIBLE:
            element.decompose(recursive=False)  # takes it out of the tree, and leaves it whole
    _remove_hidden(tree)
    return found


def _add_meta(meta: dict[str, str | None], found: _Contents) -> None:
    name, content = (meta.get("property") or meta.get("name") or "").lower(), meta.get("content") or ""
    found.metas[name] = content
    if name == GENERATOR:
        found.generators.append(content)


def _add_link(link: dict[str, str | None], found: _Contents) -> None:
    rel, href = (link.get("rel") or "").lower(), link.get("href") or ""
    if what := kind_of_link(rel, href, link.get("as") or ""):
        found.references.append((what, href))
    elif "modulepreload" in rel.split():
        found.preloaded.append((href, link.get("integrity")))
    elif (language := link.get("hreflang")) and "alternate" in rel.split():
        found.alternates.append((language, href))


def _remove_hidden(tree: LexborHTMLParser) -> None:
    for element in filter(_is_hidden, tree.css(_MAYBE_HIDDEN)):
        element.decompose(recursive=False)


def _is_hidden(element: LexborNode) -> bool:
    """What only waits to be shown is not: a whole page until it has loaded, or a part that React streams in."""
    attributes = element.attributes
    if element.tag in ("html", "body") or (attributes.get("id") or "").startswith("S:"):
        return False
    is_closed = element.tag == "dialog" and "open" not in attributes
    is_marked = attributes.get("hidden", "until-found") != "until-found"
    return is_closed or is_marked or bool(_HIDING_STYLE.search(attributes.get("style") or ""))
