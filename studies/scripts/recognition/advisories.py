"""Holding versions and hosts against the imported advisories."""

import json
from collections import defaultdict
from typing import Any, NamedTuple

from studies.builds.lists import Lists
from studies.scripts.recognition.rules import rules_of
from studies.scripts.recognition.version_ranges import Range, point_of, span_of

# The names of the two lists in a recipe.
ADVISORIES = "advisories"
COMPROMISED_HOSTS = "compromised_hosts"

# Where retire.js has a name that is neither a rule's nor a package's.
_PACKAGES = {"jquery.prettyphoto": "prettyphoto", "prototypejs": "prototype", "extjs": "ext js", "next": "next.js"}
# One rule can cover a library and its successor, whose ranges with no start say nothing of the older one.
_FIRST_VERSIONS = {"ckeditor5": "5"}
# By package and advisory, the patched versions that retire.js does not exclude. WordPress 5.2.1 brought this one.
_ALSO_EXCLUDED = {("jquery", "CVE-2019-11358"): ("1.12.4-wp",)}


class Advisory(NamedTuple):
    id: str
    severity: str
    link: str
    summary: str


class Compromise(NamedTuple):
    summary: str
    severity: str
    link: str


def compromises_of(lists: Lists) -> dict[str, Compromise]:
    """By host. Each stands for the hosts under it too."""
    return {host: Compromise(**entry) for host, entry in _contents(lists, COMPROMISED_HOSTS).items()}


class Judge:
    def __init__(self, lists: Lists) -> None:
        rules = rules_of(lists).libraries
        libraries = {rule.name.casefold(): rule.name for rule in rules}
        libraries |= {package: rule.name for rule in rules for package in rule.packages}
        self._ranges: dict[str, dict[str, list[Range]]] = {}
        self._advisories: dict[tuple[str, str], Advisory] = {}
        for name, entries in _contents(lists, ADVISORIES).items():
            library = libraries.get(_PACKAGES.get(name, name), name)
            ranges = self._ranges.setdefault(library, defaultdict(list))
            for entry in entries:
                advisory = Advisory(**{field: entry[field] for field in Advisory._fields})
                self._advisories.setdefault((library, advisory.id), advisory)
                start = entry["start"] or _FIRST_VERSIONS.get(name)
                excludes = (*entry.get("excludes", ()), *_ALSO_EXCLUDED.get((name, advisory.id), ()))
                ranges[advisory.id].append(
                    Range(point_of(start) if start else None, point_of(entry["below"]), excludes)
                )

    def advisories(self, library: str, version: str) -> list[Advisory] | None:
        """Those that hold all that the version could be. None if nothing can be said, which is not the same as safe."""
        if (listed := self._ranges.get(library)) is None:
            return None
        ranges = {name: [one for one in each if version not in one.excludes] for name, each in listed.items()}
        span = span_of(version)
        holding = [self._advisories[library, name] for name in ranges if any(one.holds(span) for one in ranges[name])]
        is_in_doubt = any(one.meets(span) for each in ranges.values() for one in each)
        return holding or (None if is_in_doubt else [])


def _contents(lists: Lists, name: str) -> dict[str, Any]:
    return json.loads(lists[name].files[0].text) if lists[name].files else {}
