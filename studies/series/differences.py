"""How builds differ, and which were made in another way than the rest. Another crawl, date or sample is no such way."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from ingest.formats.criteria import Criteria
from studies.builds.needs import HAS_LINKS, HAS_PAGES
from studies.builds.reader import OpenBuild
from studies.folders import declared
from studies.series.basis import Point
from studies.tables.formatting import counted, listed, number

_RATIO_WORTH_SAYING = 1.25

_KIND, _DOMAINS, _DIRECTORY, _TYPES = "kind of dataset", "list of domains", "language directory", "model of site types"
_ORIGINALS, _READER = "revisits without their originals", "version of the reader"
# The aspects that can move a share, in the order in which they are named.
_OF_METHOD = (
    *(_KIND, _DOMAINS, "language detector", _DIRECTORY, "library rules", _TYPES, _ORIGINALS, _READER),
    *("platform list", "public suffix list", "asset list"),
)

# By aspect, as in "CLD2 against fastText". It is empty where a reader could make no sense of the two sides.
Differences = dict[str, str]


class _Trait(NamedTuple):
    """What a build has in one aspect."""

    words: str = ""
    key: object = None  # tells apart what the words do not


class Methods(NamedTuple):
    usual: Point  # the one that the others are held against
    departures: dict[str, Differences]  # by the label of each point that has any

    def aspects(self, point: Point) -> str:
        return ", ".join(self.departures.get(point.label, {}))

    def in_words(self) -> list[str]:
        alike = defaultdict(list)
        for label, found in self.departures.items():
            alike[in_words(found)].append(label)
        made = f"made differently from {self.usual.label}"
        return [f"{listed(names)} {'were' if names[1:] else 'was'} {made}, {how}." for how, names in alike.items()]


def in_words(found: Differences) -> str:
    return "; ".join(f"in {aspect}: {sides}" if sides else f"in {aspect}" for aspect, sides in found.items())


def differences(one: OpenBuild, two: OpenBuild) -> Differences:
    """All of them. Builds that hold different things are compared in what both state."""
    ours, theirs = _recipe(one), _recipe(two)
    if any(one.has(need) != two.has(need) for need in (HAS_PAGES, HAS_LINKS)):
        ours, theirs = ({name: side[name] for name in ours if name in theirs} for side in (ours, theirs))
    found = _between(ours, theirs)
    if "source" in found:  # which speaks for these
        found = {aspect: sides for aspect, sides in found.items() if aspect not in (_DOMAINS, "seed")}
    if _are_far_apart(sizes := [build.facts["pages"] for build in (one, two) if build.has(HAS_PAGES)]):
        found["sample size"] = " against ".join(counted(size, "page") for size in sizes)
    return found


def compare_methods(points: Sequence[Point], *, of_domains: bool = False) -> Methods:
    """The usual way is the one that most points share, or else the newest's. `of_domains` is for a share of domains."""

    def against(usual: Point) -> Methods:
        found = {point.label: _departures(point.build, usual.build, of_domains) for point in points if point != usual}
        return Methods(usual, {label: aspects for label, aspects in found.items() if aspects})

    return min(map(against, reversed(points)), key=lambda methods: len(methods.departures))


def pages_per_domain_caveats(points: Sequence[Point]) -> list[str]:
    depths = {point.label: depth for point in points if (depth := _pages_per_domain(point.build))}
    each = listed([f"{number(depth)} in {label}" for label, depth in depths.items()])
    caveat = f"The pages per domain differ: {each}. More pages for each domain alone raise a share of domains."
    return [caveat] if _are_far_apart(list(depths.values())) else []


def _departures(one: OpenBuild, usual: OpenBuild, of_domains: bool) -> Differences:
    both, of_recipes = (one, usual), differences(one, usual)
    found = {aspect: of_recipes[aspect] for aspect in _OF_METHOD if aspect in of_recipes}
    for aspect, sides in _between(_choices(one), _choices(usual)).items():
        found.setdefault(aspect, sides)
    if not all(build.has(HAS_LINKS) for build in both):  # nothing else is known of how imported pairs were made
        return {_KIND: found[_KIND]} if _KIND in found else {}
    if not any(build.manifest.chosen_type for build in both):
        found.pop(_TYPES, None)
    if all(map(_has_its_crawls_directory, both)):
        found.pop(_DIRECTORY, None)
    if of_domains and _are_far_apart(depths := list(filter(None, map(_pages_per_domain, both)))):
        found["pages per domain"] = " against ".join(map(number, depths))
    return found


def _between(ours: dict[str, _Trait], theirs: dict[str, _Trait]) -> Differences:
    sides = {aspect: (ours.get(aspect, _Trait()), theirs.get(aspect, _Trait())) for aspect in ours | theirs}
    return {
        aspect: f"{one.words} against {two.words}" if one.words != two.words else ""
        for aspect, (one, two) in sides.items()
        if one != two
    }


def _recipe(build: OpenBuild) -> dict[str, _Trait]:
    manifest, origin = build.manifest, build.manifest.provenance
    traits = {
        _KIND: _Trait(_describe_data(build)),
        "source": _Trait(f"“{origin.source}”"),
        _DOMAINS: _Trait(key=origin.domain_list),
        "seed": _Trait("none" if origin.seed is None else str(origin.seed)),
        "language detector": _Trait(origin.detector or "not stated", origin.model_sha256),
        _DIRECTORY: _Trait(origin.directory or "none", manifest.directory_key),
    }
    if build.has(HAS_PAGES):
        traits[_ORIGINALS] = _Trait("many" if origin.missing_originals else "few or none")
        traits[_READER] = _Trait(" and ".join(map(str, sorted(manifest.page_table_versions))))
    if build.has(HAS_LINKS):  # no list touches imported pairs
        traits["public suffix list"] = _Trait(key=origin.suffix_list)
        traits |= {_title_of_list(name): _Trait(key=version) for name, version in origin.lists.items() if version}
    return traits


def _choices(build: OpenBuild) -> dict[str, _Trait]:
    """What a source says besides its crawl. Dates are left out, since a collection's years are made alike."""
    origin = build.manifest.provenance
    steps = (
        Criteria(each.language, each.suffix).describe("") + (each.type and f" on sites of type {each.type}")
        for each in build.manifest.choices
    )
    pages = "pages" + "".join(dict.fromkeys(steps))
    return {
        _KIND: _Trait("synthetic" if origin.synthetic else "real"),
        _DOMAINS: _Trait(key=origin.domain_list),
        "choice of pages": _Trait(f"chosen sites' {pages}" if origin.sites else f"all {pages}"),
    }


def _describe_data(build: OpenBuild) -> str:
    if build.has(HAS_PAGES):
        return "WAT extracts" if build.manifest.is_of_extracts else "full pages (WARC, ARC)"
    return "a web graph" if build.has(HAS_LINKS) else "imported language pairs"


@cache
def _title_of_list(name: str) -> str:
    titles = {one.name: one.title for lists in declared("lists") for one in lists}
    return (titles.get(name) or name).lower().replace("_", " ")


def _has_its_crawls_directory(build: OpenBuild) -> bool:
    """Such a directory's key is the crawl's id."""
    return bool(key := build.manifest.directory_key) and str(key) in build.manifest.provenance.source


def _pages_per_domain(build: OpenBuild) -> float | None:
    domains = build.has(HAS_PAGES) and build.facts["crawled_domains"]
    return build.facts["pages"] / domains if domains else None


def _are_far_apart(values: Sequence[float]) -> bool:
    return max(values, default=0) > _RATIO_WORTH_SAYING * min(values, default=0)
