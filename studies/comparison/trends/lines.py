"""A trend's rows as lines, each with its change from the oldest dataset to the newest."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from django.utils.functional import cached_property

from studies.comparison import findings
from studies.comparison.basis import TwoBuilds
from studies.comparison.changes import is_bounded
from studies.comparison.findings import Change, Finding, Nouns
from studies.comparison.libraries import compared_libraries
from studies.comparison.pairs import compared_pairs
from studies.comparison.trends.basis import Trend, Trending
from studies.comparison.trends.methods import Methods, compare_methods
from studies.languages.captions import pair_name
from studies.tables.declaration import Query, Row
from studies.tables.intervals import Interval, interval_of
from studies.tables.reading import fetch
from studies.tables.selection import Selection

Key = tuple[str, ...]
Line = dict[str, Row]  # by the label of each point


@dataclass(frozen=True)
class Measure:
    share: str
    count: str  # the column behind the share
    counted_as: str
    meaning: str
    keys: tuple[str, ...]  # the columns that tell one line from another
    nouns: Nouns
    name_of: Callable[[Row, str], str]  # takes what to put between the two ends of a pair
    compared: Callable[[TwoBuilds], Query] | None  # the same share in two builds, with the interval of its change

    def key_of(self, row: Row) -> Key:
        return tuple(row[column] for column in self.keys)


PAIR_SHARE = Measure(
    "pair_share",
    "pairs",
    "link",
    "share of the linking language's links",
    ("source", "target"),
    findings.PAIRS,
    pair_name,
    compared_pairs,
)
PAGE_SHARE = Measure(
    "page_share",
    "pages",
    "page",
    "share of pages",
    ("library",),
    findings.LIBRARIES,
    lambda row, _: row["library"],
    compared_libraries,
)
DOMAIN_SHARE = replace(
    PAGE_SHARE, share="domain_share", count="domains", counted_as="domain", meaning="share of domains", compared=None
)


@dataclass(frozen=True)
class Lines:
    selection: Selection[Trending, Trend]
    measure: Measure

    @property
    def trend(self) -> Trend:
        return self.selection.basis

    @cached_property
    def methods(self) -> Methods:
        return compare_methods(self.trend.answering, of_domains=self.measure is DOMAIN_SHARE)

    def count(self) -> int:
        return self.selection.count() // len(self.trend.points)

    def first(self, count: int) -> list[Line]:
        return self._grouped(self.selection.rows(count * len(self.trend.points), sort=""))

    def name(self, line: Line, between: str = "→") -> str:
        return self.measure.name_of(_any_row(line), between)

    def change(self, line: Line) -> Change | None:
        """None unless both ends of the timeline have a figure."""
        timeline, share = self.trend.timeline, self.measure.share
        before, after = line[timeline[0].label], line[timeline[-1].label]
        if len(timeline) < 2 or before[share] is None or after[share] is None:
            return None
        is_sound = not any(map(self.selection.presentation.doubts, (before, after)))
        return Change(
            self.name(line, "to"), before[share], after[share], self._interval(before, after), is_sound, after
        )

    def headline(self) -> str:
        return self._finding.text

    def quoted(self) -> Line | None:
        """The line that the headline names."""
        if (row := self._finding.row) is None:
            return None
        keys, query = {key: row[key] for key in self.measure.keys}, self.selection.query
        own = " AND ".join(f"{key} = $quoted_{key}" for key in keys)
        arguments = {**query.arguments, **{f"quoted_{key}": value for key, value in keys.items()}}
        rows = fetch(self.selection.build, Query(f"FROM ({query.sql}) WHERE {own}", arguments, query.frames))
        return self._grouped(rows)[0]

    @cached_property
    def _finding(self) -> Finding:
        if len(timeline := self.trend.timeline) < 2:
            return Finding("")
        ends, query = (timeline[0], timeline[-1]), self.selection.query
        of_ends = Query(
            f"FROM ({query.sql}) WHERE list_contains($ends, position) ORDER BY {self.selection.table.order}",
            {**query.arguments, "ends": [self.trend.points.index(point) for point in ends]},
            query.frames,
        )
        lines = notable(self._grouped(fetch(self.selection.build, of_ends)))
        changes = [change for line in lines if (change := self.change(line))]
        changes = [change for change in changes if change.before or change.after] or changes  # not those seen between
        nouns = findings.FLOWS if any(map(_is_flow, lines)) else self.measure.nouns
        finding = findings.find(self._ends, [point.label for point in ends], changes, nouns)
        span = f"Changes in the {self.measure.meaning} run from {ends[0]} to {ends[1]}."
        return finding._replace(text=f"{span} {finding.text}")

    def _grouped(self, rows: Iterable[Row]) -> list[Line]:
        lines: dict[Key, Line] = {}
        for row in rows:
            lines.setdefault(self.measure.key_of(row), {})[self.trend.point_of(row).label] = row
        return list(lines.values())

    @cached_property
    def _ends(self) -> TwoBuilds:
        return TwoBuilds(self.trend.timeline[0].build, self.trend.timeline[-1].build)

    @cached_property
    def _compared(self) -> dict[Key, Row]:
        rows = fetch(self._ends.build, self.measure.compared(self._ends)) if self.measure.compared else []
        return {self.measure.key_of(row): row for row in rows}

    def _interval(self, before: Row, after: Row) -> Interval | None:
        """A comparison's, which allows for shared domains. It has none for a share of domains or a language's regions,
        and there the two datasets are taken to be independent."""
        if not is_bounded(self._ends):
            return None
        one, two = before[self.measure.share], after[self.measure.share]
        compared = self._compared.get(self.measure.key_of(before))
        if compared and math.isclose(compared["share"], one) and math.isclose(compared["other_share"], two):
            return interval_of(compared, "change")
        first, last = (interval_of(row, self.measure.share) for row in (before, after))
        first, last = first or Interval(one, one), last or Interval(two, two)
        down, up = math.hypot(first.high - one, two - last.low), math.hypot(one - first.low, last.high - two)
        return Interval(two - one - down, two - one + up)


def _any_row(line: Line) -> Row:
    """For what all of a line's rows share."""
    return next(iter(line.values()))


def notable(lines: list[Line]) -> list[Line]:
    """A language's links to itself would dwarf the rest, so they are drawn and quoted only on their own."""
    return list(filter(_is_flow, lines)) or lines


def _is_flow(line: Line) -> bool:
    row = _any_row(line)
    return "source" in row and row["source"] != row["target"]
