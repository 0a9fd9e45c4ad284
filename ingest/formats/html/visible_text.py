"""The text that a visitor sees."""

import re

from turbohtml import Document, Element

_INVISIBLE = (
    *("script", "style", "svg", "dialog:not([open])"),
    *("noscript", "iframe", "noembed", "noframes", "video", "audio", "canvas"),  # shown where a browser lacks them
)
_MAYBE_HIDDEN = "[hidden], [style*=none i], [style*=visibility i]"
_HIDING_STYLE = re.compile(r"(?<![\w-])(?:display\s*+:\s*+none|visibility\s*+:\s*+hidden)", re.IGNORECASE)


def take_visible_text(tree: Document) -> str:
    """All else leaves the tree."""
    invisible = [element for selector in _INVISIBLE for element in tree.select(selector)]
    for element in invisible:
        element.extract()
    for element in filter(_is_hidden, tree.select(_MAYBE_HIDDEN)):
        element.extract()
    return " ".join(tree.stripped_strings)


def _is_hidden(element: Element) -> bool:
    """What only waits to be shown is not: a whole page until it has loaded, or a part that React streams in."""
    if element.tag in ("html", "body") or (element.attr("id") or "").startswith("S:"):
        return False
    is_marked = element.attr("hidden", "until-found") != "until-found"
    return is_marked or bool(_HIDING_STYLE.search(element.attr("style") or ""))
