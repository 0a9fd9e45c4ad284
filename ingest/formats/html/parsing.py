"""One parse of a page, for its links, scripts, meta tags and text together."""

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from ingest.formats.html.references import base_url, distinct_scripts, resolve_links, resolve_scripts
from ingest.formats.html.script_tags import inline_addresses, read_script_tags
from ingest.formats.html.traits import read_traits, sections_linked
from ingest.formats.language.codes import UNKNOWN
from ingest.formats.page import Page, Site

INVISIBLE = {"script", "style", "noscript", "iframe", "noembed", "noframes", "svg"}

_WANTED = ", ".join(["[href]", "meta", *INVISIBLE])  # in one query, since each walks the whole tree


def parse_page(url: str, site: Site, html: str) -> tuple[Page, str]:
    """The page, with no language or date yet, and its visible text."""
    tree = LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS)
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
    text = tree.text(separator=" ", skip_empty=True)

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
    return page, text
