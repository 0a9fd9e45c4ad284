"""Whether a version, which may name a whole series such as 3 or 1.12, lies in a range."""

import re
from typing import NamedTuple

from studies.scripts.recognition.file_names import PATCH_LABEL

_VERSION = re.compile(r"(\d+(?:\.\d+)*)(.*)", re.ASCII)
_PATCHED = re.compile(f"{PATCH_LABEL}$")
_PARTS, _LABEL_PARTS = 4, 8
_FULL_PARTS = 3
_LAST = 998  # advisories write 2.999.999 for the end of a series


class Point(NamedTuple):
    """In retire.js's order: a missing part is 0 and a word is less than any number, so a beta precedes its release.

    It takes the 6rc1 of 1.6rc1 for one word, and so that version for older than 1.0. Here the 6 stays a number.
    """

    numbers: tuple[int, ...]
    label: tuple[tuple[int, str], ...]


class Span(NamedTuple):
    """The least and the greatest release that a version may be."""

    least: Point
    greatest: Point


class Range(NamedTuple):
    start: Point | None
    below: Point
    excludes: tuple[str, ...] = ()  # patched versions, exactly as they are written

    def holds(self, span: Span) -> bool:
        return (self.start is None or self.start <= span.least) and span.greatest < self.below

    def meets(self, span: Span) -> bool:
        return (self.start is None or self.start <= span.greatest) and span.least < self.below


def point_of(version: str, filler: int = 0) -> Point:
    found = _VERSION.fullmatch(_PATCHED.sub("", version.lower()))
    assert found, "versions and bounds are checked where they are read"
    numbers = [int(number) for number in found[1].split(".")]
    label = [(int(part), "") if part.isdecimal() else (-1, part) for part in re.findall(r"[^.-]+", found[2])]
    return Point((*numbers, *[filler] * (_PARTS - len(numbers))), (*label, *[(0, "")] * (_LABEL_PARTS - len(label))))


def span_of(version: str) -> Span:
    least = point_of(version)
    is_series = version.replace(".", "").isdecimal() and version.count(".") + 1 < _FULL_PARTS
    return Span(least, point_of(version, _LAST) if is_series else least)
