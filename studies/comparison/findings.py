"""What a comparison says in words."""

from collections.abc import Sequence
from typing import NamedTuple

from studies.comparison.basis import Comparing, TwoBuilds
from studies.comparison.changes import is_as_counted
from studies.comparison.naming import labels
from studies.languages.captions import pair_name
from studies.tables.declaration import Row
from studies.tables.formatting import counted, percent, points, signed
from studies.tables.intervals import Interval, interval_of
from studies.tables.selection import Selection

Comparison = Selection[Comparing, TwoBuilds]


class Nouns(NamedTuple):
    one: str
    several: str


PAIRS, LIBRARIES = Nouns("language pair", "language pairs"), Nouns("library", "libraries")
FLOWS = Nouns("pair of different languages", "pairs of different languages")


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


def flows(pairs: Comparison) -> list[Row]:
    return [row for row in pairs.rows(sort="") if row["source"] != row["target"]]


def find_in_pairs(pairs: Comparison, rows: Sequence[Row] | None = None) -> Finding:
    """`rows` are its flows, if they have been fetched."""
    changes = [_change(pairs, row, pair_name(row, "to")) for row in (flows(pairs) if rows is None else rows)]
    return find(pairs.basis, labels(pairs.basis.builds()), changes, FLOWS)


def find_in_libraries(libraries: Comparison, rows: Sequence[Row] | None = None) -> Finding:
    rows = libraries.rows(sort="") if rows is None else rows
    changes = [_change(libraries, row, row["library"]) for row in rows if row["change"] is not None]
    return find(libraries.basis, labels(libraries.basis.builds()), changes, LIBRARIES)


def _change(comparison: Comparison, row: Row, name: str) -> Change:
    is_sound = not comparison.presentation.doubts(row)
    return Change(name, row["share"], row["other_share"], interval_of(row, "change"), is_sound, row)


def find(both: TwoBuilds, names: Sequence[str], changes: Sequence[Change], nouns: Nouns) -> Finding:
    """What changed most. `names` are those of the two builds."""

    def figures(change: Change) -> str:
        return f"{percent(change.before)} in {names[0]} and {percent(change.after)} in {names[1]}."

    if not (sound := [change for change in changes if change.is_sound]):
        return Finding(f"No {nouns.one} has enough evidence in both datasets to compare.")
    among = f"Of {counted(len(sound), *nouns)} {'compared' if len(sound) == len(changes) else 'with enough evidence'}"
    if is_as_counted(both):
        if not (largest := _largest(sound)).size:
            return Finding(f"{among}, none has a different share in the two datasets.")
        text = f"{among}, {largest.name} differs most, as counted: {figures(largest)} {_as_counted(largest)}"
        return Finding(text, largest.row)
    if not any(change.interval for change in sound):
        return Finding("These versions have no intervals, so a difference between them may be sampling error.")
    if not (changed := [change for change in sound if change.interval and not _includes_zero(change.interval)]):
        return Finding(f"{among}, none differs by more than sampling error allows.")
    largest, beyond = _largest(changed), "by more than sampling error allows"
    finding = (
        f"{largest.name} alone differs {beyond}"
        if len(changed) == 1
        else f"{len(changed):,} differ {beyond}. The largest such change is {largest.name}"
    )
    chance = " By chance, about one in twenty would pass that test." * (len(sound) > 1)
    return Finding(f"{among}, {finding}: {figures(largest)} That is {_with_interval(largest)}.{chance}", largest.row)


def _largest(changes: Sequence[Change]) -> Change:
    return max(changes, key=lambda change: abs(change.size))


def _as_counted(change: Change) -> str:
    if not change.interval:
        return f"That is {points(change.size)}."
    verdict = ", which includes zero" if _includes_zero(change.interval) else ""
    return f"For sites like these, that is {_with_interval(change)}{verdict}."


def _includes_zero(interval: Interval) -> bool:
    return interval.low <= 0 <= interval.high


def _with_interval(change: Change) -> str:
    return f"{points(change.size)}, with a 95% interval of {' to '.join(map(signed, change.interval or ()))}"
