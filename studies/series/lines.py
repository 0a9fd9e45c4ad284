"""A trend's rows as lines, each with its change from the oldest dataset to the newest."""

import math

from django.utils.functional import cached_property

from studies.series.basis import Series, Trending
from studies.series.differences import compare_methods
from studies.series.findings import Change, find
from studies.series.queries import side_by_side
from studies.series.topic import Topic
from studies.tables.declaration import Row
from studies.tables.formatting import sentences, with_remarks
from studies.tables.intervals import Interval, has_intervals, interval_of
from studies.tables.reading import fetch
from studies.tables.selection import Selection

Line = dict[str, Row]  # by the label of each point


class Lines:
    def __init__(self, topic: Topic, selection: Selection[Trending, Series]) -> None:
        self.topic, self.selection, self.trend = topic, selection, selection.basis
        self.measure = topic.measure(selection.parameters)
        self.narrowing = topic.narrowing(selection.parameters)
        self.share = self.measure.share.name
        self.methods = compare_methods(self.trend.answering, [topic.own_table], of_domains=self.measure.is_of_domains)
        self._ends = self.trend.ends
        self._labels = [point.label for point in self.trend.points]

    def count(self) -> int:
        return self.selection.count() // len(self._labels)

    def first(self, count: int) -> list[Line]:
        size = len(self._labels)
        rows = self.selection.rows(count * size, sort="")
        return [dict(zip(self._labels, rows[at : at + size], strict=True)) for at in range(0, len(rows), size)]

    def notable(self, lines: list[Line]) -> list[Line]:
        return [line for line in lines if self.topic.is_notable(self._last_row(line))] or lines

    def name(self, line: Line, between: str = "→") -> str:
        return sentences(self.topic.name(self._last_row(line), between), self.narrowing)

    def change(self, line: Line) -> Change | None:
        """None unless both ends of the timeline have a figure."""
        before, after = (line[point.label] for point in self._ends.points)
        if before[self.share] is None or after[self.share] is None:
            return None
        is_sound = not any(map(self.selection.presentation.doubts, (before, after)))
        interval = self._interval(before, after) if self._ends.has_intervals else None
        return Change(self.name(line, "to"), before[self.share], after[self.share], interval, is_sound, after)

    def headline(self) -> tuple[str, Line | None]:
        """What changed most, and the line that it names. There must be two points."""
        table, size, (first, last) = self.selection.in_columns(sort=""), len(self._labels), self._ends.points
        befores, afters = (table[self._labels.index(end.label) :: size].to_pylist() for end in (first, last))
        lines = self.notable([{first.label: one, last.label: two} for one, two in zip(befores, afters, strict=True)])
        changes = [change for line in lines if (change := self.change(line))]
        changes = [change for change in changes if change.before or change.after] or changes  # not those seen between
        nouns = self.topic.notable_nouns if any(map(self.topic.is_notable, afters)) else self.topic.nouns
        text, row = find(self._ends, changes, nouns, self.measure.meaning)
        quoted = table.slice(afters.index(row) * size, size).to_pylist() if row else []
        span = "" if row else f"Changes in the {self.measure.meaning} run from {first} to {last}."
        if why := self.trend.why_no_series:
            span = f"These datasets are no series in time: {why}. Here {first.label} is held against {last.label}."
        return with_remarks(text, span), dict(zip(self._labels, quoted, strict=True)) if quoted else None

    def _last_row(self, line: Line) -> Row:
        """For what all of a line's rows share."""
        return line[self._ends.points[-1].label]

    @cached_property
    def _compared(self) -> dict[tuple[str, ...], Row]:
        """Only the comparison of two builds with margins can allow for the domains that they share."""
        is_compared = self.measure is self.topic.measures[0] and not self.narrowing
        is_of_use = is_compared and all(map(has_intervals, self._ends.builds()))
        rows = fetch(self._ends.build, side_by_side(self.topic, self._ends)) if is_of_use else []
        return {self.topic.key_of(row): row for row in rows}

    def _interval(self, before: Row, after: Row) -> Interval | None:
        """That of the comparison, if it has the same shares. Otherwise the two datasets are taken to be independent."""
        one, two = before[self.share], after[self.share]
        compared = self._compared.get(self.topic.key_of(before))
        if compared and math.isclose(compared["share"], one) and math.isclose(compared["other_share"], two):
            return interval_of(compared, "change")
        first, last = (interval_of(row, self.share) for row in (before, after))
        first, last = first or Interval(one, one), last or Interval(two, two)
        down, up = math.hypot(first.high - one, two - last.low), math.hypot(one - first.low, last.high - two)
        return Interval(two - one - down, two - one + up)
