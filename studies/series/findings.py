"""What changed most between two points, in words."""

from collections.abc import Sequence
from typing import NamedTuple

from studies.series.basis import Comparing, Series
from studies.series.topic import Nouns, Topic
from studies.tables.declaration import Row
from studies.tables.formatting import counted, percent, points, signed, with_remarks
from studies.tables.intervals import Interval, interval_of
from studies.tables.selection import Selection

Comparison = Selection[Comparing, Series]


class Change(NamedTuple):
    """One share in two datasets."""

    name: str
    before: float
    after: float
    interval: Interval | None
    is_sound: bool
    row: Row  # of a comparison, or of a trend's newest dataset

    @property
    def size(self) -> float:
        return self.after - self.before


class Finding(NamedTuple):
    text: str
    row: Row | None = None  # the one that it quotes


def find_in_comparison(topic: Topic, compared: Comparison, rows: Sequence[Row]) -> Finding:
    def change(row: Row) -> Change:
        name, is_sound = topic.name(row, "to"), not compared.presentation.doubts(row)
        return Change(name, row["share"], row["other_share"], interval_of(row, "change"), is_sound, row)

    changes = [change(row) for row in rows if topic.is_notable(row) and row["change"] is not None]
    return find(compared.basis, changes, topic.notable_nouns, topic.measures[0].meaning)


def find(both: Series, changes: Sequence[Change], nouns: Nouns, meaning: str) -> Finding:
    one, two = both.points

    def figures(change: Change) -> str:
        return f"Its {meaning} was {percent(change.before)} in {one} and {percent(change.after)} in {two}."

    if not (sound := [change for change in changes if change.is_sound]):
        return Finding(f"No {nouns.one} has enough evidence in both datasets to compare.")
    among = f"Of {counted(len(sound), *nouns)} {'compared' if len(sound) == len(changes) else 'with enough evidence'}"
    # If neither is a sample, a difference between them is a fact about their sites.
    if not any(point.build.manifest.is_sample or point.lacks_margins for point in both.points):
        if not (largest := _largest(sound)).size:
            return Finding(f"{among}, none has a different share in the two datasets.")
        text = f"{among}, {largest.name} differs most. {figures(largest)}"
        return Finding(with_remarks(text, _as_counted(largest)), largest.row)
    if not any(change.interval for change in sound):
        return Finding("These versions have no intervals, so a difference between them may be sampling error.")
    if not (changed := [change for change in sound if change.interval and not _includes_zero(change.interval)]):
        return Finding(f"{among}, none differs by more than sampling error allows.")
    largest, beyond = _largest(changed), "by more than sampling error allows"
    finding = (
        f"{largest.name} alone differs {beyond}"
        if len(changed) == 1
        else f"{len(changed):,} differ {beyond}, and {largest.name} most"
    )
    chance = "By chance, about one in twenty would pass that test." * (len(sound) > 1)
    text = with_remarks(f"{among}, {finding}. {figures(largest)}", f"That is {_with_interval(largest)}.", chance)
    return Finding(text, largest.row)


def _largest(changes: Sequence[Change]) -> Change:
    return max(changes, key=lambda change: abs(change.size))


def _as_counted(change: Change) -> str:
    if not change.interval:
        return f"That is {points(change.size)}, as counted."
    verdict = ", which includes zero" if _includes_zero(change.interval) else ""
    return f"That is as counted. For sites like these, it is {_with_interval(change)}{verdict}."


def _includes_zero(interval: Interval) -> bool:
    return interval.low <= 0 <= interval.high


def _with_interval(change: Change) -> str:
    return f"{points(change.size)}, with a 95% interval of {' to '.join(map(signed, change.interval or ()))}"
