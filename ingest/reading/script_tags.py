"""What a page's script elements load: now, later, or through their code."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from ingest.reading.references import ScriptTag

MAX_INLINE_STRINGS = 64

_RUNS_AT_ONCE = re.compile(r"(?:module|(?:text|application)/(?:x-)?(?:java|ecma|j|live)script[\d.]*(?:;.*)?)?\Z")
# Plugins for consent and speed park code under text/plain, or under a type of their own such as rocketlazyloadscript.
_IS_CODE = re.compile(r"(?!.*(?:json|template|tmpl))(?:.*(?:script|module|js\b)|text/plain|text/partytown|opt-in|\Z)")
_PARKED_SOURCES = ("src", "lazyloadscript", "delayed-url")  # how the names of their attributes end

# Starts at the last dot of a host, since a literal first character makes the search fast.
_SUFFIX_AND_PATH = re.compile(r"\.[a-z]{2,12}+\\?+/(?:[\w.~%@+/-]|\\/){1,120}", re.ASCII)
_REVERSED_LABELS = re.compile(r"[a-z0-9][a-z0-9.-]*")
_MAX_LABELS_LENGTH = 80


class ScriptTags(NamedTuple):
    sources: list[ScriptTag]  # every src, whatever the type
    deferred: list[ScriptTag]
    code: str


def read_script_tags(elements: Iterable[LexborNode]) -> ScriptTags:
    sources, deferred, at_once, code = [], [], set(), []
    for element in elements:
        attributes = element.attributes
        runs_at_once, is_code = _judge_type(attributes.get("type"))
        if src := attributes.get("src"):
            sources.append(tag := (src, attributes.get("integrity")))
            if runs_at_once:
                at_once.add(src)
            else:
                deferred.append(tag)
        elif is_code and "src" not in attributes:
            code.append(element.text())
        if not src or src.startswith("data:"):
            for name, url in attributes.items():
                if url and name.endswith(_PARKED_SOURCES):
                    deferred.append((url, attributes.get("integrity")))
    return ScriptTags(sources, [tag for tag in deferred if tag[0] not in at_once], " ".join(code))


def _judge_type(written: str | None) -> tuple[bool, bool]:
    """Whether a browser runs it at once, and whether it is code at all."""
    if not written or written == "text/javascript":
        return True, True
    kind = written.strip().lower()
    return bool(_RUNS_AT_ONCE.match(kind)), bool(_IS_CODE.match(kind))


def inline_addresses(code: str, own_domain: str) -> list[str]:
    """Host-and-path strings on other domains. Scripts go first, so that image lists cannot crowd them out."""
    found = dict.fromkeys(_addresses(code, own_domain))
    return list(islice(sorted(found, key=lambda address: not address.endswith("js")), MAX_INLINE_STRINGS))


def _addresses(code: str, own_domain: str) -> Iterator[str]:
    for tail in _SUFFIX_AND_PATH.finditer(code):
        before = code[max(0, tail.start() - _MAX_LABELS_LENGTH) : tail.start()]
        if labels := _REVERSED_LABELS.match(before[::-1]):
            address = labels[0][::-1].lstrip(".-") + tail[0].replace("\\", "")
            if f".{own_domain}/" not in f".{address}":
                yield address
