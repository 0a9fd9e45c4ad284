"""What both of two builds could see. Anything else would show as a move though no page had changed."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from django.utils.functional import cached_property

from studies.builds.reader import OpenBuild
from studies.builds.recipe import stored_recipe
from studies.scripts.needs import HAS_IMPLIED
from studies.scripts.recognition.rules import LIST_NAME, Rule, rules_of
from studies.series.basis import Point
from studies.tables.declaration import Query, Row
from studies.tables.formatting import counted, listed
from studies.tables.reading import fetch_once

# The columns of a page table that can show a library.
_FACTS = {
    "scripts": "script tags",
    "deferred": "deferred scripts",
    "inline": "inline code",
    "preloaded": "modules",
    "imported": "modules",
    "markers": "frameworks' markers",
    "traits": "generator tags",
}
_MOST_NAMED = 5


class _Side(NamedTuple):
    facts: set[str]
    libraries: set[str]
    needs: list[Row]


class Sight:
    def __init__(self, older: Point, newer: Point) -> None:
        self._points, self._builds = (older, newer), (older.build, newer.build)
        self._sides = one, two = _side(older.build), _side(newer.build)
        self.facts = sorted(one.facts & two.facts)
        self.rules_differ = len({build.manifest.provenance.lists.get(LIST_NAME) for build in self._builds}) > 1

    @cached_property
    def libraries(self) -> list[str]:
        """Where the rules differ, those that both know, and by the same rule."""
        one, two = self._sides
        ours, theirs = (_rules_in(build.folder) if self.rules_differ else {} for build in self._builds)
        alike = (name for name in one.libraries & two.libraries if self._sees(ours, name) == self._sees(theirs, name))
        return sorted(alike)

    @property
    def needs(self) -> list[Row]:
        """Those of either build, which are applied to both."""
        needs = {(row["library"], row["need"]): row for side in self._sides for row in side.needs}
        return [row for (_, need), row in sorted(needs.items()) if need in self.libraries]

    def _sees(self, rules: dict[str, Rule], name: str) -> Rule | None:
        """The rule, less all that has no part in finding its library in what both have."""
        if not (rule := rules.get(name)):
            return None
        rule = replace(rule, category="", needs=(), whole=(), last_releases=(), matches=(), misses=())
        markers, generators = "markers" in self.facts, "traits" in self.facts
        return replace(rule, markers=rule.markers * markers, generators=rule.generators * generators)

    def caveats(self) -> Iterator[str]:
        for point, side, other in zip(self._points, self._sides, reversed(self._sides), strict=True):
            if unseen := list(dict.fromkeys(_FACTS[fact] for fact in _FACTS if fact in other.facts - side.facts)):
                yield f"Not counted on either side, since {point.label} could not see them: {listed(unseen)}."
        if len({build.manifest.is_of_extracts for build in self._builds}) > 1:
            yield "Common Crawl's extracts also miss an odd script tag, which then looks like a move."
        if self.rules_differ:
            unshared = sorted((self._sides[0].libraries | self._sides[1].libraries) - set(self.libraries))
            names = listed(unshared) if len(unshared) <= _MOST_NAMED else counted(len(unshared), "library", "libraries")
            left_out = f" That leaves out {names}." * bool(unshared)
            yield f"Their library rules differ, so only what both recognise in the same way counts.{left_out}"


def _side(build: OpenBuild) -> _Side:
    facts = _FACTS.keys() & build.manifest.page_facts
    if build.manifest.is_of_extracts:
        facts.discard("inline")  # which every page table has, if only empty
    if not (implies := build.has(HAS_IMPLIED)):
        facts.discard("traits")
    known = fetch_once(build, Query("SELECT library FROM known_libraries"))
    needs = (
        fetch_once(build, Query("SELECT library, need, stand_ins FROM library_needs ORDER BY ALL")) if implies else []
    )
    return _Side(facts, {row["library"] for row in known}, needs)


@lru_cache(maxsize=8)  # a build never changes
def _rules_in(folder: str) -> dict[str, Rule]:
    recipe = stored_recipe(folder)
    return {rule.name: rule for rule in rules_of(recipe.lists).libraries} if recipe else {}
