"""What frameworks leave in the HTML that a server sends. Library rules say which library each stands for."""

import re
from collections.abc import Iterable, Iterator

from selectolax.lexbor import LexborHTMLParser

from ingest.formats.page import Marker

GENERATOR = "generator"
MAX_GENERATORS = 8
MAX_VALUE_LENGTH = 100

_VERSIONS = ("ng-version", "q:version")
_VERBS = ("get", "post", "put", "patch", "delete", "boost")
_ATTRIBUTES = (
    *_VERSIONS,
    *("data-reactroot", "data-reactid", "data-react-helmet", "data-rh"),
    *("data-server-rendered", "data-v-app", "v-cloak", "v-if", "v-for", "v-model"),
    *("ng-server-context", "ng-app", "data-ng-app", "ng-controller", "data-ng-controller"),
    *("data-sveltekit-preload-data", "data-svelte-h", "q:container", "data-hk", "x-data", "data-turbo-track"),
    *(f"{prefix}hx-{verb}" for prefix in ("", "data-") for verb in _VERBS),
)
_IDS = ("__next", "__NEXT_DATA__", "___gatsby", "__docusaurus", "__nuxt", "__NUXT_DATA__")
_ELEMENTS = ("astro-island", "turbo-frame")
_GLOBALS = ("__next_f", "__remixContext", "__reactRouterContext", "__NUXT__")

# By the text that a page must hold to have it: a marker's name, and the selector that finds it.
_SELECTED = {
    **{name: (f"[{name}]", "[" + name.replace(":", r"\:") + "]") for name in _ATTRIBUTES},
    **{name: (f"#{name}", f'[id="{name}"]') for name in _IDS},
    **{name: (name, name) for name in _ELEMENTS},
}
# Compilers scope a component's styles with a hash.
_HASHED = {
    "data-v-": ("[data-v-*]", re.compile(r"\s(data-v-[0-9a-f]{6,8})[\s=>/]"), "[{}]"),
    "svelte-": (".svelte-*", re.compile(r"""[\s"'=](svelte-(?=[a-z]{0,7}\d)[0-9a-z]{5,8})[\s"'>]"""), ".{}"),
}
_ASSIGNED = {
    **{name: (f"window.{name}", re.compile(rf"\b(?:window|self)\.{name}\s*=(?!=)")) for name in _GLOBALS},
    "__sveltekit_": ("window.__sveltekit_*", re.compile(r"__sveltekit_\w{1,12}\s*=(?!=)")),
}
# React ends a part that may stream in with the first, and parts two runs of text with the second. People write that
# one too, but beside a tag or on a line of its own.
_COMMENTS = {
    "<!--/$-->": re.compile(r"<!--/\$-->"),
    "<!-- -->": re.compile(r"<!-- -->(?:(?<=[^\s>].{8})|(?<=[^\s>] .{8})|(?<=> .{8})(?=\w))(?= ?[^\s<]| <)"),
    "<!-- HEAD_svelte-* -->": re.compile(r"<!-- HEAD_svelte-\w{1,8}_START -->"),
}
_RAW_TEXT_TAG = re.compile(r"<(/?)(?:script|style|textarea|title|xmp)\b", re.IGNORECASE)
_MOST_HASHES_TRIED = 8

MARKERS = frozenset(
    [GENERATOR, *_COMMENTS, *(one[0] for one in (*_SELECTED.values(), *_HASHED.values(), *_ASSIGNED.values()))]
)


def markers_in_tree(tree: LexborHTMLParser, html: str) -> Iterator[Marker]:
    """Each selector walks the whole tree, so only those are tried that the page's text gives a reason for."""
    for clue, (name, selector) in _SELECTED.items():
        if clue in html and (element := tree.css_first(selector)):
            yield Marker(name, element.attrs.sget(clue)[:MAX_VALUE_LENGTH] if clue in _VERSIONS else "")
    for clue, (name, pattern, selector) in _HASHED.items():
        hashed = list(dict.fromkeys(pattern.findall(html)))[:_MOST_HASHES_TRIED] if clue in html else []
        if hashed and tree.css_first(", ".join(map(selector.format, hashed))):
            yield Marker(name, "")
    for name, comment in _COMMENTS.items():
        if (found := comment.search(html)) and not _is_in_raw_text(html, found.start()):
            yield Marker(name, "")


def _is_in_raw_text(html: str, position: int) -> bool:
    """If it is, the next such tag is an end tag."""
    return bool((tag := _RAW_TEXT_TAG.search(html, position)) and tag[1])


def markers_in_code(code: str) -> Iterator[Marker]:
    for clue, (name, assigned) in _ASSIGNED.items():
        if clue in code and assigned.search(code):
            yield Marker(name, "")


def generator_markers(contents: Iterable[str]) -> list[Marker]:
    distinct = dict.fromkeys(filter(None, (content.strip()[:MAX_VALUE_LENGTH] for content in contents)))
    return [Marker(GENERATOR, content) for content in distinct][:MAX_GENERATORS]
