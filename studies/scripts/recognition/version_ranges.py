"""Whether a version, which may name a whole series such as 3 or 1.12, lies in a range."""

import re
from typing import NamedTuple

_VERSION = re.compile(r"(\d+(?:\.\d+)*)(.*)", re.ASCII)
_PARTS = 4
_FULL_PARTS = 3
_LAST = 998  # advisories write 2.999.999 for the end of a series


class Point(NamedTuple):
    numbers: tuple[int, ...]
    is_release: bool  # so a beta comes before its release
    label: tuple[tuple[int, str], ...] = ()


class Span(NamedTuple):
    """The least and the greatest release that a version may be."""

    least: Point
    greatest: Point


class Range(NamedTuple):
    start: Point | None
    below: Point

    def holds(self, span: Span) -> bool:
        return (self.start is None or self.start <= span.least) and span.greatest < self.below

    def meets(self, span: Span) -> bool:
        return (self.start is None or self.start <= span.greatest) and span.least < self.below


def point_of(version: str, filler: int = 0) -> Point:
    found = _VERSION.fullmatch(version.lower())
    assert found, "versions and bounds are checked where they are read"
    numbers = [int(number) for number in found[1].split(".")]
    words = re.findall(r"\d+|[a-z]+", found[2], re.ASCII)
    label = tuple((int(word), "") if word.isdecimal() else (10**9, word) for word in words)
    return Point((*numbers, *[filler] * (_PARTS - len(numbers))), not label, label)


def span_of(version: str) -> Span:
    least = point_of(version)
    is_series = least.is_release and version.count(".") + 1 < _FULL_PARTS
    return Span(least, point_of(version, _LAST) if is_series else least)
