"""Name the library behind a marker in a page's HTML: an attribute, an id, an element, a comment or a generator tag."""

import re
from functools import lru_cache
from typing import NamedTuple

from studies.scripts.recognition.rules import Rules

GENERATOR = "generator"

# It ends where a word does, so the hash in "Framer 4c8a172" is none.
_VERSION = r"[0-9]{1,4}+(?:\.[0-9]{1,5}+){0,3}+(?:[-.]?(?:alpha|beta|rc|next|dev|wmf)(?:[.-]?\d+)*+)?+(?!\w|\.\d)"
# A word after the name makes it another product's, as in "WordPress Download Manager".
_AFTER_NAME = rf"(?:[\s-]+(?:v|ver|version)?[.:\s]*(?P<version>{_VERSION})|(?![\w-]|\s+[^\W\d]++\b))"
_WORDS = {
    r"\[(.+)\]": "the attribute {}",
    r"#(.+)": "the id {}",
    r"\.(.+)": "the class {}",
    r"(window\..+)": "the variable {}",
    r"(<!--.+)": "the comment {}",
    r"(.+)": "the element {}",
}


class Mark(NamedTuple):
    library: str
    category: str
    version: str | None
    evidence: str  # what to look for in the page, in words


class MarkupRecogniser:
    def __init__(self, rules: Rules) -> None:
        self._by_marker = {marker: rule for rule in rules.libraries for marker in rule.markers}
        self._by_generator = {name: rule for rule in rules.libraries for name in rule.generators}
        names = "|".join(map(re.escape, sorted(self._by_generator, key=len, reverse=True)))
        self._generator = re.compile(rf"(?P<name>{names}){_AFTER_NAME}", re.IGNORECASE)
        self.marker = lru_cache(maxsize=4096)(self._marker)  # a crawl has few, each on many pages

    def _marker(self, name: str, value: str) -> Mark | None:
        if name == GENERATOR:
            found = self._generator.match(" ".join(value.split()))
            if not found or not (rule := self._by_generator.get(found["name"].lower())):
                return None
            version = found["version"] and found["version"].lower()
            return Mark(rule.name, rule.category, version, f"the generator tag “{found[0]}”")
        if not (rule := self._by_marker.get(name)):
            return None
        stated = re.match(_VERSION, value.strip().lower())
        # A build from a project's own source is stamped 0.0.0.
        version = stated[0] if stated and not stated[0].startswith("0.0.0") else None
        words = next(words.format(part[1]) for form, words in _WORDS.items() if (part := re.fullmatch(form, name)))
        return Mark(rule.name, rule.category, version, words)
