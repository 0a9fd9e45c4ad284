"""Choosing the builds of a trend."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from django import forms

from ingest.models.datasets import NAME_PATTERN
from studies.builds.errors import NotInDataError
from studies.comparison.trends.points import Point, in_order
from studies.tables.basis import Basis
from studies.tables.fields import list_field
from studies.tables.parameters import Parameters, join_list
from studies.versions.access import Index, open_index

MAX_DATASETS = 12

_MENTION = re.compile(rf"({NAME_PATTERN})(?:@([1-9][0-9]{{0,8}}))?")


def mention(name: str, version: int | None) -> str:
    """How the parameter `with` names a build."""
    return f"{name}@{version}" if version else name


def mention_as_asked(index: Index) -> str:
    return mention(index.dataset.name, index.version if index.pinned else None)


def _check_mentions(index: Index, mentions: tuple[str, ...]) -> tuple[str, ...]:
    """Before any dataset is looked up, so that a long list costs nothing and no refusal tells what exists."""
    others = tuple(one for one in mentions if one != mention_as_asked(index))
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
    others: tuple[Index, ...]  # as they were asked for: NAME and NAME@VERSION may be one build today, and two tomorrow
    points: tuple[Point, ...]

    def indexes(self) -> list[Index]:
        return [self.index, *self.others]

    def pins(self) -> dict[str, str]:
        mentions = dict.fromkeys(mention(index.dataset.name, index.version) for index in self.others)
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
        return next(point for point in self.points if (point.index.dataset.name, point.index.version) == build)


def open_trend(index: Index, trending: Trending, require: Callable[[Index], None] = lambda index: None) -> Trend:
    """`require` raises if a build lacks the figures. The others still make a trend."""
    others = tuple(_open(trending.with_, index.sees_private))
    trend = Trend(index, others, tuple(_asked(point, require) for point in in_order([index, *others])))
    if not trend.answering:
        require(index)
    return trend


def _open(mentions: Iterable[str], sees_private: bool) -> Iterable[Index]:
    for name, _, version in (one.partition("@") for one in mentions):
        yield open_index(name, int(version) if version else None, sees_private=sees_private)


def _asked(point: Point, require: Callable[[Index], None]) -> Point:
    try:
        require(point.index)
    except NotInDataError as error:
        return replace(point, absence=str(error))
    return point
