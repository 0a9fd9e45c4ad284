"""What frameworks leave in the HTML that a server sends. Library rules say which library each stands for."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from ahocorasick_rs import BytesAhoCorasick, MatchKind
from turbohtml import Document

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
# Compilers scope a component's styles with a hash: a marker's name, the hash with its clue, and the selector for that.
_HASHED = {
    "data-v-": ("[data-v-*]", re.compile(rb"(?<=\s)data-v-[0-9a-f]{6,8}(?=[\s=>/])"), "[{}]"),
    "svelte-": (".svelte-*", re.compile(rb"""(?<=[\s"'=])svelte-(?=[a-z]{0,7}\d)[0-9a-z]{5,8}(?=[\s"'>])"""), ".{}"),
}
_ASSIGNED = {
    **{
        name: (f"window.{name}", re.compile(rf"{name}(?:(?<=window\.{name})|(?<=self\.{name}))\s*=(?!=)"))
        for name in _GLOBALS
    },
    "__sveltekit_": ("window.__sveltekit_*", re.compile(r"__sveltekit_\w{1,12}\s*=(?!=)")),
}
# React ends a part that may stream in with the first, and parts two runs of text with the second. People write that
# one too, but beside a tag or on a line of its own.
_BETWEEN_TEXTS = rb"(?:(?<=[^\s>])|(?<=[^\s>] )|(?<=> )(?=.{8}[\w\x80-\xff]))<!-- -->(?= ?[^\s<]| <)"
_COMMENTS = {
    "<!--/$-->": ("<!--/$-->", re.compile(rb"<!--/\$-->")),
    "<!-- -->": ("<!-- -->", re.compile(_BETWEEN_TEXTS)),
    "<!-- HEAD_svelte-": ("<!-- HEAD_svelte-* -->", re.compile(rb"<!-- HEAD_svelte-\w{1,8}_START -->")),
}
_RAW_TEXT_TAG = re.compile(rb"<(/?)(?:script|style|textarea|title|xmp)\b", re.IGNORECASE)
_MOST_HASHES_TRIED = 8

_NAMES = {clue: sign[0] for signs in (_SELECTED, _HASHED, _ASSIGNED, _COMMENTS) for clue, sign in signs.items()}
MARKERS = frozenset([GENERATOR, *_NAMES.values()])

_CLUES = list(_NAMES)
_find_clues = BytesAhoCorasick([clue.encode() for clue in _CLUES], MatchKind.LeftmostLongest).find_matches_as_indexes


def markers_in(tree: Document, source: bytes, code: str) -> Iterator[Marker]:
    """Each selector walks the whole tree, so only those are tried that one search of the bytes gives a reason for."""
    starts: dict[str, list[int]] = {}
    for number, start, _ in _find_clues(source):
        starts.setdefault(_CLUES[number], []).append(start)
    for clue in starts:
        if clue in _SELECTED:
            if element := tree.select_one(_SELECTED[clue][1]):
                yield Marker(_NAMES[clue], (element.attr(clue) or "")[:MAX_VALUE_LENGTH] if clue in _VERSIONS else "")
        elif _ASSIGNED[clue][1].search(code) if clue in _ASSIGNED else _is_markup(clue, starts[clue], tree, source):
            yield Marker(_NAMES[clue], "")


def _is_markup(clue: str, starts: list[int], tree: Document, source: bytes) -> bool:
    pattern = (_HASHED.get(clue) or _COMMENTS[clue])[1]
    found = filter(None, (pattern.match(source, start) for start in starts))
    if clue in _COMMENTS:
        return any(not _is_in_raw_text(source, comment.start()) for comment in islice(found, 1))
    hashed = islice(dict.fromkeys(name[0] for name in found), _MOST_HASHES_TRIED)
    return any(tree.select_one(_HASHED[clue][2].format(name.decode())) for name in hashed)


def _is_in_raw_text(source: bytes, position: int) -> bool:
    """If it is, the next such tag is an end tag."""
    return bool((tag := _RAW_TEXT_TAG.search(source, position)) and tag[1])


def generator_markers(metas: Iterable[tuple[str, str]]) -> list[Marker]:
    contents = dict.fromkeys(content.strip()[:MAX_VALUE_LENGTH] for name, content in metas if name == GENERATOR)
    return [Marker(GENERATOR, content) for content in contents if content][:MAX_GENERATORS]
