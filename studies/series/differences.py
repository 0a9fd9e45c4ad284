"""How builds differ, and which were made in another way than the rest. Another crawl, date or sample is no such way.

Only what the figures are made from counts: the page facts, lists and relations that their tables name in `made_from`.
"""

from collections import defaultdict
from collections.abc import Sequence, Set
from functools import cache
from typing import NamedTuple

from ingest.formats.criteria import Criteria
from ingest.formats.page import LAST_WITH_OTHER_VALUES, facts_kept
from ingest.recipes.relations import DIRECTORY
from studies.builds.needs import HAS_LINKS, HAS_PAGES, HAS_PAIRS
from studies.builds.reader import OpenBuild
from studies.crawl.web_ranks import is_of_the_best_ranked
from studies.folders import declared
from studies.series.basis import Point
from studies.site_types.lists import TYPE_MODEL
from studies.tables.declaration import AnyTable
from studies.tables.formatting import counted, listed, number

_RATIO_WORTH_SAYING = 1.25

_KIND, _DOMAINS, _DIRECTORY = "kind of dataset", "list of domains", "language directory"
_ORIGINALS, _READER = "revisits without their originals", "version of the reader"
_OF_SAMPLE = ("source", "seed", "sample size")  # the aspects that are no method
# The order in which the others are named. Any further list follows them.
_ORDER = (
    *(_KIND, _DOMAINS, "language detector", _DIRECTORY, "library rules", "model of site types", _ORIGINALS, _READER),
    *("platform list", "public suffix list", "asset list"),
)
_OF_LANGUAGES = ("language", DIRECTORY)
# Where no build says what a table is made from, so that a pinned trend of such builds keeps its cells.
_ASSUMED = frozenset({*_OF_LANGUAGES, "library_rules", "platform_list", "asset_list"})

# By aspect, as in "CLD2 against fastText". It is empty where a reader could make no sense of the two sides.
Differences = dict[str, str]


class _Trait(NamedTuple):
    """What a build has in one aspect."""

    words: str = ""
    key: object = None  # tells apart what the words do not
    is_known_by_key: bool = False  # other words alone are then no difference

    def is_like(self, other: "_Trait") -> bool:
        return self.key == other.key and (self.is_known_by_key or self.words == other.words)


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


def differences(one: OpenBuild, two: OpenBuild, tables: Sequence[AnyTable]) -> Differences:
    """All that bear on the figures of these tables."""
    return _differences(one, two, _made_from(tables, [one, two]))


def _made_from(tables: Sequence[AnyTable], builds: Sequence[OpenBuild]) -> Set[str]:
    recorded = [build.manifest.made_from.get(table.name, []) for build in builds for table in tables]
    return {name for names in recorded for name in names} or _ASSUMED


def _differences(one: OpenBuild, two: OpenBuild, made_from: Set[str]) -> Differences:
    """Builds that hold different things are compared in what both state."""
    inputs = {*made_from, *_chosen_by(one), *_chosen_by(two)}
    is_of_wat = one.manifest.is_of_extracts or two.manifest.is_of_extracts
    ours, theirs = (_recipe(build, inputs, from_wat=is_of_wat) for build in (one, two))
    if any(one.has(need) != two.has(need) for need in (HAS_PAGES, HAS_LINKS)):
        ours, theirs = ({name: side[name] for name in ours if name in theirs} for side in (ours, theirs))
    found = _between(ours, theirs)
    if "source" in found:  # which speaks for these
        found = {aspect: sides for aspect, sides in found.items() if aspect not in (_DOMAINS, "seed")}
    if _are_far_apart(sizes := [build.facts["pages"] for build in (one, two) if build.has(HAS_PAGES)]):
        found["sample size"] = " against ".join(counted(size, "page") for size in sizes)
    if _are_far_apart(sizes := [edges for build in (one, two) if (edges := build.facts.get("edges"))]):
        found["size of the web graph"] = " against ".join(counted(size, "link") for size in sizes)
    return found


def compare_methods(points: Sequence[Point], tables: Sequence[AnyTable], *, of_domains: bool = False) -> Methods:
    """The usual way is the one that most points share, or else the newest's. `of_domains` is for a share of domains."""
    made_from = _made_from(tables, [point.build for point in points])

    def against(usual: Point) -> Methods:
        others = (point for point in points if point != usual)
        found = {point.label: _departures(point.build, usual.build, made_from, of_domains) for point in others}
        return Methods(usual, {label: aspects for label, aspects in found.items() if aspects})

    return min(map(against, reversed(points)), key=lambda methods: len(methods.departures))


def pages_per_domain_caveats(points: Sequence[Point]) -> list[str]:
    depths = {point.label: depth for point in points if (depth := _pages_per_domain(point.build))}
    each = listed([f"{number(depth)} in {label}" for label, depth in depths.items()])
    caveat = f"The pages per domain differ: {each}. More pages for each domain alone raise a share of domains."
    return [caveat] if _are_far_apart(list(depths.values())) else []


def _departures(one: OpenBuild, usual: OpenBuild, made_from: Set[str], of_domains: bool) -> Differences:
    both, of_recipes = (one, usual), _differences(one, usual, made_from)
    found = {name: of_recipes[name] for name in (*_ORDER, *of_recipes) if name in of_recipes.keys() - _OF_SAMPLE}
    for aspect, sides in _between(_choices(one), _choices(usual)).items():
        found.setdefault(aspect, sides)
    if not all(build.has(HAS_LINKS) for build in both):  # nothing else is known of how imported pairs were made
        return {_KIND: found[_KIND]} if _KIND in found else {}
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
        if not one.is_like(two)
    }


def _chosen_by(build: OpenBuild) -> list[str]:
    """What chose a slice's pages moves all of its figures."""
    manifest = build.manifest
    by_language = _OF_LANGUAGES if manifest.provenance.slice and manifest.chosen_language else ()
    return [*by_language, *([TYPE_MODEL.name] if manifest.chosen_type else [])]


def _recipe(build: OpenBuild, inputs: Set[str], *, from_wat: bool) -> dict[str, _Trait]:
    manifest, origin = build.manifest, build.manifest.provenance
    traits = {
        _KIND: _Trait(_describe_data(build)),
        "source": _Trait(f"“{origin.source}”"),
        _DOMAINS: _Trait(key=origin.domain_list),
        "seed": _Trait("none" if origin.seed is None else str(origin.seed)),
    }
    if "language" in inputs:
        traits["language detector"] = _Trait(origin.detector or "not stated", origin.model_sha256)
    if DIRECTORY in inputs:
        traits[_DIRECTORY] = _Trait(origin.directory or "none", manifest.directory_key)
    if build.has(HAS_PAGES):
        traits[_ORIGINALS] = _Trait("many" if origin.missing_originals else "few or none")
        traits[_READER] = _reader(manifest.page_table_versions, inputs, from_wat=from_wat)
    if build.has(HAS_LINKS):  # no list touches imported pairs
        traits["public suffix list"] = _Trait(key=origin.suffix_list)
        used = {name: version for name, version in origin.lists.items() if version and name in inputs}
        traits |= {_title_of_list(name): _Trait(key=version) for name, version in used.items()}
    return traits


def _reader(versions: Sequence[int], inputs: Set[str], *, from_wat: bool) -> _Trait:
    """Two versions of page tables are alike if they keep the same of these facts, with the same values."""
    readings = {
        (min(version, LAST_WITH_OTHER_VALUES), frozenset(facts_kept(version, from_wat=from_wat)) & inputs)
        for version in versions
    }
    return _Trait(" and ".join(map(str, sorted(versions))), readings, is_known_by_key=True)


def _choices(build: OpenBuild) -> dict[str, _Trait]:
    """What a source says besides its crawl. Dates are left out, since a collection's years are made alike."""
    origin = build.manifest.provenance
    steps = (
        Criteria(each.language, each.suffix).describe("") + (each.type and f" on sites of type {each.type}")
        for each in build.manifest.choices
    )
    pages = "pages" + "".join(dict.fromkeys(steps))
    if any(step.values.get("home_page") for step in (*build.manifest.lineage, build.manifest.request)):
        pages += ", home pages first"
    pages += ", of the best ranked" * is_of_the_best_ranked(build)
    return {
        _KIND: _Trait("synthetic" if origin.synthetic else "real"),
        _DOMAINS: _Trait(key=origin.domain_list),
        "choice of pages": _Trait(f"chosen sites' {pages}" if origin.sites else f"all {pages}"),
    }


def _describe_data(build: OpenBuild) -> str:
    if build.has(HAS_PAGES):
        return "WAT extracts" if build.manifest.is_of_extracts else "full pages (WARC, ARC)"
    if build.has(HAS_LINKS):
        return "a web graph"
    return "imported language pairs" if build.has(HAS_PAIRS) else "counts of pages, with no links"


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
