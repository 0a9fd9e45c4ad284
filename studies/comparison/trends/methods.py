"""Which points of a trend were made differently, and how. Another crawl, date or sample is no such difference."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ingest.formats.criteria import Criteria
from studies.builds.needs import HAS_LINKS, HAS_PAGES
from studies.builds.reader import OpenBuild
from studies.comparison.differences import RATIO_WORTH_SAYING, Aspect, Difference, find_differences
from studies.comparison.trends.points import Point
from studies.tables.formatting import listed, number


class Methods(NamedTuple):
    usual: Point  # the one that the others are held against
    departures: dict[str, list[Difference]]  # by the label of each point that has any

    def aspects(self, point: Point) -> str:
        return ", ".join(difference.aspect for difference in self.departures.get(point.label, []))

    def in_words(self) -> list[str]:
        alike = defaultdict(list)
        for label, found in self.departures.items():
            alike["; in ".join(map(_phrase, found))].append(label)
        made = f"made differently from {self.usual.label}"
        return [f"{listed(names)} {'were' if names[1:] else 'was'} {made}, in {how}." for how, names in alike.items()]


def compare_methods(points: Sequence[Point], *, of_domains: bool = False) -> Methods:
    """The usual way is the one that most points share, or else the newest's. `of_domains` is for a share of domains."""

    def against(usual: Point) -> Methods:
        found = {point.label: _departures(point, usual, of_domains) for point in points}
        return Methods(usual, {label: differences for label, differences in found.items() if differences})

    return min(map(against, reversed(points)), key=lambda methods: len(methods.departures))


def pages_per_domain_caveats(points: Sequence[Point]) -> list[str]:
    depths = {point.label: depth for point in points if (depth := _pages_per_domain(point.build))}
    if not depths or max(depths.values()) <= RATIO_WORTH_SAYING * min(depths.values()):
        return []
    each = listed([f"{number(depth)} in {label}" for label, depth in depths.items()])
    return [f"The pages per domain differ: {each}. More pages for each domain alone raise a share of domains."]


def _phrase(difference: Difference) -> str:
    return f"{difference.aspect}: {' against '.join(difference.sides)}" if difference.sides else difference.aspect


def _departures(point: Point, usual: Point, of_domains: bool) -> list[Difference]:
    one, two = point.build, usual.build
    found = [*find_differences(one, two), *_of_choices(point, usual), *(_of_depths(one, two) if of_domains else ())]
    ignored = {Aspect.SAMPLE, Aspect.SCRIPT_NOTES}  # no trend reads the notes
    if not any(each.type for each in (*one.manifest.choices, *two.manifest.choices)):
        ignored.add(Aspect.TYPE_MODEL)
    if not (one.has(HAS_LINKS) and two.has(HAS_LINKS)):  # nothing else is known of how imported pairs were made
        ignored = set(Aspect) - {Aspect.KIND}
    elif _has_its_crawls_directory(one) and _has_its_crawls_directory(two):
        ignored.add(Aspect.DIRECTORY)
    by_aspect: dict[Aspect, Difference] = {}
    for difference in found:
        by_aspect.setdefault(difference.aspect, difference)
    return [difference for aspect, difference in by_aspect.items() if aspect not in ignored]


def _has_its_crawls_directory(build: OpenBuild) -> bool:
    """Such a directory's key is the crawl's id."""
    return bool(key := build.manifest.directory_key) and str(key) in build.manifest.provenance.source


def _of_choices(point: Point, usual: Point) -> Iterator[Difference]:
    """A comparison of two leaves these to their sources, which in a trend always differ."""
    one, two = point.build.manifest.provenance, usual.build.manifest.provenance
    if one.synthetic != two.synthetic:
        yield Difference(Aspect.KIND, sides=("synthetic", "real") if one.synthetic else ("real", "synthetic"))
    if one.domain_list != two.domain_list:
        yield Difference(Aspect.DOMAIN_LIST)
    if _choice(point) != _choice(usual):
        yield Difference(Aspect.CHOICE, sides=(_choice(point), _choice(usual)))


def _choice(point: Point) -> str:
    """Apart from dates, since the slices of a collection by year are made alike."""
    steps = (
        Criteria(each.language, each.suffix).describe("") + (each.type and f" on sites of type {each.type}")
        for each in point.build.manifest.choices
    )
    pages = "pages" + "".join(dict.fromkeys(steps))
    return f"chosen sites' {pages}" if point.build.manifest.provenance.sites else f"all {pages}"


def _of_depths(one: OpenBuild, two: OpenBuild) -> Iterator[Difference]:
    ours, theirs = _pages_per_domain(one), _pages_per_domain(two)
    if ours and theirs and max(ours, theirs) > RATIO_WORTH_SAYING * min(ours, theirs):
        yield Difference(Aspect.PAGES_PER_DOMAIN, sides=(number(ours), number(theirs)))


def _pages_per_domain(build: OpenBuild) -> float | None:
    domains = build.has(HAS_PAGES) and build.facts["crawled_domains"]
    return build.facts["pages"] / domains if domains else None
