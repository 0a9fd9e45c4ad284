"""Choosing, naming and ordering the builds of a series."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from django import forms

from ingest.formats.dataset_names import MAX_DATASETS, NAME_PATTERN, mention
from ingest.formats.dates import first_day, last_day
from ingest.recipes.about import About
from ingest.recipes.dates import crawls_named
from studies.builds.errors import NotInDataError
from studies.builds.needs import HAS_PAGES
from studies.builds.reader import OpenBuild
from studies.tables.basis import Basis
from studies.tables.description import date_of, quoted_title
from studies.tables.fields import list_field, optional_integer_field, text_field
from studies.tables.intervals import has_intervals
from studies.tables.parameters import Parameters, join_list

_MENTION = re.compile(rf"({NAME_PATTERN})(?:@([1-9][0-9]{{0,8}}))?")


def mention_as_asked(build: OpenBuild) -> str:
    return mention(build.name, build.version if build.pinned else None)


def _check_mentions(build: OpenBuild, mentions: tuple[str, ...]) -> tuple[str, ...]:
    """Before any dataset is looked up, so that a long list costs nothing and no refusal tells what exists."""
    others = tuple(one for one in mentions if one != mention_as_asked(build))
    if len(others) >= MAX_DATASETS:
        raise forms.ValidationError(f"With this one, that is {len(others) + 1} datasets.")
    if malformed := [one for one in others if not _MENTION.fullmatch(one)]:
        raise forms.ValidationError(f"{malformed[0][:80]!r} is neither NAME nor NAME@VERSION.")
    return others


@dataclass(frozen=True)
class Trending(Parameters):
    with_: tuple[str, ...] = list_field(
        "With",
        f"The other datasets, with commas. web@2 means version 2 of web. A trend has at most {MAX_DATASETS} in all.",
        check=_check_mentions,
    )


@dataclass(frozen=True)
class Comparing(Parameters):
    other: str = text_field("Compared with", "The name of the other dataset.", 64)
    other_v: int | None = optional_integer_field(
        "Its version", "Which version of the other dataset. By default, its latest."
    )


@dataclass(frozen=True)
class Point:
    """One build of a series."""

    build: OpenBuild
    label: str  # for sentences
    date: str | None  # a day, a month or a year
    absence: str = ""  # why it has no figures on this topic, if it has none

    def __str__(self) -> str:
        return f"{self.label} ({self.date or 'undated'})"

    @property
    def heading(self) -> str:
        """Where it stands alone, a title needs no quotation marks."""
        return "".join(self.label.removeprefix("“").rsplit("”", 1))

    @property
    def day(self) -> int | None:
        """A year or a month stands at its middle."""
        return (first_day(self.date).toordinal() + last_day(self.date).toordinal()) // 2 if self.date else None

    @property
    def part_of_web(self) -> object:
        """Whatever narrows its pages, other than time."""
        choices = self.build.manifest.choices
        filters = {(name, getattr(one, name)) for one in choices for name in ("language", "suffix", "type")}
        return frozenset(one for one in filters if one[1]), self.build.manifest.provenance.domain_list

    def is_of_the_time_of(self, other: "Point") -> bool:
        """They are of one crawl, or each has its date among the days of the other. Both must be dated."""
        ours, theirs = (crawls_named(one.build.manifest.provenance.source) for one in (self, other))
        return bool(ours and ours == theirs) or (self._spans(other) and other._spans(self))

    def _spans(self, other: "Point") -> bool:
        origin, date = self.build.manifest.provenance, self.date or ""
        first, last = first_day(origin.captured_from or date), last_day(origin.captured_until or date)
        return other.day == self.day or first.toordinal() <= (other.day or 0) <= last.toordinal()

    @property
    def lacks_margins(self) -> bool:
        """Shares of pages that were read have a sampling error, and those of a web graph or an import have none."""
        return self.build.has(HAS_PAGES) and not has_intervals(self.build)


@dataclass(frozen=True)
class Series(Basis):
    """A trend has each build once, in order of time. A comparison has its two as they were asked for."""

    others: Sequence[OpenBuild]  # NAME and NAME@VERSION may be one build today, and two tomorrow
    points: Sequence[Point]
    pins_of_others: Mapping[str, str] = field(default_factory=dict)
    joins_regions: bool = False  # so that an import's zh-CN and zh-TW can stand beside a detector's zh
    way: str = ""  # of counting, the same for all of them, if their topic has several

    def builds(self) -> list[OpenBuild]:
        return [self.build, *self.others]

    def pins(self) -> dict[str, str]:
        return super().pins() | {name: value for name, value in self.pins_of_others.items() if value}

    def legend(self) -> list[tuple[OpenBuild, str]]:
        return [(point.build, str(point)) for point in in_order(self.builds())]

    @property
    def answering(self) -> list[Point]:
        return [point for point in self.points if not point.absence]

    @property
    def answering_builds(self) -> dict[str, OpenBuild]:
        return {point.label: point.build for point in self.answering}

    @property
    def why_no_series(self) -> str:
        """Empty if they show one part of the web at several times, so that a line may join them."""
        points = self.answering
        if len(points) < 2:
            return "there is only one"
        if len({point.part_of_web for point in points}) > 1:
            return "they are of different parts of the web"
        if not all(point.date for point in points):
            return "not all have a date"
        if twins := [(one, two) for one, two in pairwise(points) if one.is_of_the_time_of(two)]:
            return f"{twins[0][0].label} and {twins[0][1].label} are of the same time"
        return ""

    @property
    def in_words(self) -> str:
        """To end a title."""
        return "in each dataset" if self.why_no_series else "over time"

    @property
    def ends(self) -> "Series":
        """The comparison of the two points between which a change runs. An undated one is no end of dated ones."""
        dated = [point for point in self.answering if point.date]
        points = dated if len(dated) > 1 else self.answering
        return replace(_comparison(points[0], points[-1]), way=self.way)

    @property
    def has_intervals(self) -> bool:
        """Whether a change between its points has one."""
        return any(map(has_intervals, self.builds())) and not any(point.lacks_margins for point in self.points)


Requirement = Callable[[OpenBuild], None]  # raises if a build lacks the figures


def open_trend(build: OpenBuild, trending: Trending, require: Requirement = lambda build: None) -> Series:
    """Where some builds lack the figures, the others still make a trend."""
    mentions = (one.partition("@") for one in trending.with_)
    others = [build.open_other(name, int(version) if version else None) for name, _, version in mentions]
    points = [_asked(point, require) for point in in_order([build, *others])]
    if all(point.absence for point in points):
        require(build)
    return Series(build, others, points, {"with": join_list(dict.fromkeys(mention(x.name, x.version) for x in others))})


def open_comparison(build: OpenBuild, comparing: Comparing, require: Requirement) -> Series:
    if not comparing.other:
        raise NotInDataError("A comparison needs a second dataset: name it with the parameter other.")
    both = [build, build.open_other(comparing.other, comparing.other_v)]
    for one in both:
        require(one)
    return _comparison(*_points(both))


def _comparison(one: Point, two: Point) -> Series:
    return Series(one.build, [two.build], [one, two], {"other_v": str(two.build.version or "")}, joins_regions=True)


def _asked(point: Point, require: Requirement) -> Point:
    try:
        require(point.build)
    except NotInDataError as error:
        return replace(point, absence=str(error))
    return point


def _points(builds: Sequence[OpenBuild]) -> list[Point]:
    """No two share a label, even if a title was worded like another's label."""
    points = [Point(build, _label(build, builds), date_of(build)) for build in builds]
    if len({point.heading for point in points}) == len({(build.name, build.version) for build in builds}):
        return points
    unworded = [replace(build, about=About()) for build in builds]
    return [replace(point, label=_label(build, unworded)) for point, build in zip(points, unworded, strict=True)]


def _label(build: OpenBuild, builds: Sequence[OpenBuild]) -> str:
    """With its version if another version of its dataset is among them."""
    title = quoted_title(build, builds)
    if all(one.name != build.name or one.version == build.version for one in builds):
        return title
    if not build.version:
        return f"{title} (provisional)"
    return f"{title} (version {build.version})" if build.about.title else mention(title, build.version)


def in_order(builds: Sequence[OpenBuild]) -> list[Point]:
    """Each build once, the undated ones first, in an order that does not depend on whose page it is."""
    points = _points(list({build.folder: build for build in reversed(builds)}.values()))
    return sorted(points, key=lambda point: (point.day or 0, point.build.name, point.build.version or float("inf")))
