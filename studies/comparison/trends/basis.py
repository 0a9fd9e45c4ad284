"""Choosing the builds of a trend."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from django import forms

from ingest.models.datasets import NAME_PATTERN
from studies.builds.errors import NotInDataError
from studies.builds.reader import OpenBuild
from studies.comparison.trends.points import Point, in_order
from studies.tables.basis import Basis
from studies.tables.fields import list_field
from studies.tables.parameters import Parameters, join_list

MAX_DATASETS = 12

_MENTION = re.compile(rf"({NAME_PATTERN})(?:@([1-9][0-9]{{0,8}}))?")


def mention(name: str, version: int | None) -> str:
    """How the parameter `with` names a build."""
    return f"{name}@{version}" if version else name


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
class Trend(Basis):
    others: tuple[
        OpenBuild, ...
    ]  # as they were asked for: NAME and NAME@VERSION may be one build today, and two tomorrow
    points: tuple[Point, ...]

    def builds(self) -> list[OpenBuild]:
        return [self.build, *self.others]

    def pins(self) -> dict[str, str]:
        mentions = dict.fromkeys(mention(build.name, build.version) for build in self.others)
        return super().pins() | ({"with": join_list(mentions)} if mentions else {})

    @property
    def answering(self) -> list[Point]:
        return [point for point in self.points if not point.absence]

    @property
    def timeline(self) -> list[Point]:
        """Those that a line joins, and a change runs through. An undated one has no place among dated ones."""
        dated = [point for point in self.answering if point.date]
        return dated if len(dated) > 1 else self.answering

    def point_of(self, row: Mapping[str, Any]) -> Point:
        build = row["dataset"], row["version"]
        return next(point for point in self.points if (point.build.name, point.build.version) == build)


def open_trend(
    build: OpenBuild, trending: Trending, require: Callable[[OpenBuild], None] = lambda build: None
) -> Trend:
    """`require` raises if a build lacks the figures. The others still make a trend."""
    others = tuple(_open(trending.with_, build))
    trend = Trend(build, others, tuple(_asked(point, require) for point in in_order([build, *others])))
    if not trend.answering:
        require(build)
    return trend


def _open(mentions: Iterable[str], beside: OpenBuild) -> Iterable[OpenBuild]:
    for name, _, version in (one.partition("@") for one in mentions):
        yield beside.open_other(name, int(version) if version else None)


def _asked(point: Point, require: Callable[[OpenBuild], None]) -> Point:
    try:
        require(point.build)
    except NotInDataError as error:
        return replace(point, absence=str(error))
    return point
