"""Builds in order of time."""

from collections.abc import Sequence
from dataclasses import dataclass

from ingest.formats.dates import first_day, last_day
from ingest.recipes.dates import month_of_crawls
from studies.builds.reader import OpenBuild
from studies.comparison.naming import labels
from studies.languages import paper


@dataclass(frozen=True)
class Point:
    """One build of a trend."""

    build: OpenBuild
    label: str
    date: str | None  # a day, a month or a year
    absence: str = ""  # why it has no figures of this kind, if it has none

    def __str__(self) -> str:
        return f"{self.label} ({self.date or 'undated'})"


def in_order(builds: Sequence[OpenBuild]) -> list[Point]:
    """Each build once, in an order that does not depend on whose page it is.

    Undated ones come first, as a dataset's versions from before dates were kept do.
    """
    distinct = list({build.folder: build for build in reversed(builds)}.values())
    points = [Point(build, label, _date_of(build)) for build, label in zip(distinct, labels(distinct), strict=True)]
    return sorted(points, key=_place)


def middle_day(date: str) -> int:
    return (first_day(date).toordinal() + last_day(date).toordinal()) // 2


def _date_of(build: OpenBuild) -> str | None:
    """A build from before dates were kept may still show its time by its crawls, or by being the paper's."""
    return paper.date_of(build) or month_of_crawls(build.manifest.provenance.source)


def _place(point: Point) -> tuple[int, str, float]:
    return middle_day(point.date) if point.date else 0, point.build.name, point.build.version or float("inf")
