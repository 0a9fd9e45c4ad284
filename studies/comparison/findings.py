"""What a comparison says in words."""

from collections.abc import Callable

from ingest.reading.language_codes import language_name
from studies.comparison.basis import Comparing, TwoBuilds
from studies.comparison.changes import is_as_counted
from studies.tables.declaration import Row
from studies.tables.formatting import counted, number, percent
from studies.tables.intervals import interval_of
from studies.tables.selection import Selection

Comparison = Selection[Comparing, TwoBuilds]


def pairs_headline(pairs: Comparison) -> str:
    def name(row: Row) -> str:
        return f"{language_name(row['source'])} to {language_name(row['target'])}"

    flows = [row for row in pairs.rows(sort="") if row["source"] != row["target"]]
    return _headline(pairs, flows, name, "language pair", "language pairs")


def libraries_headline(libraries: Comparison) -> str:
    return _headline(libraries, libraries.rows(sort=""), lambda row: row["library"], "library", "libraries")


def _headline(comparison: Comparison, rows: list[Row], name: Callable[[Row], str], noun: str, nouns: str) -> str:
    both, doubts = comparison.basis, comparison.presentation.doubts
    if not (sound := [row for row in rows if row["change"] is not None and not doubts(row)]):
        return f"No {noun} has enough evidence in both datasets to compare."
    among = f"Of {counted(len(sound), noun, nouns)} {'compared' if sound == rows else 'with enough evidence'}"
    if is_as_counted(both):
        if not (largest := _largest(sound))["change"]:
            return f"{among}, none has a different share in the two datasets."
        return f"{among}, {name(largest)} differs most, as counted: {_figures(both, largest)}{_margin(largest)}"
    if not interval_of(sound[0], "change"):
        return "These versions have no intervals, so a difference between them may be sampling error."
    if not (changed := [row for row in sound if row["change_low"] > 0 or row["change_high"] < 0]):
        return f"{among}, none differs by more than sampling error allows."
    largest, beyond = _largest(changed), "by more than sampling error allows"
    finding = (
        f"{name(largest)} alone differs {beyond}"
        if len(changed) == 1
        else f"{len(changed):,} differ {beyond}. The largest such change is {name(largest)}"
    )
    chance = " By chance, about one in twenty would pass that test." * (len(sound) > 1)
    margin = f"The change has a 95% interval of {_points(largest)} points."
    return f"{among}, {finding}: {_figures(both, largest)} {margin}{chance}"


def _largest(rows: list[Row]) -> Row:
    return max(rows, key=lambda row: abs(row["change"]))


def _figures(both: TwoBuilds, row: Row) -> str:
    ours, theirs = (
        f"version {index.version}" if both.index.dataset == both.second.dataset else index.dataset.name
        for index in (both.index, both.second)
    )
    return f"{percent(row['share'])} in {ours} and {percent(row['other_share'])} in {theirs}."


def _margin(row: Row) -> str:
    if not (interval := interval_of(row, "change")):
        return ""
    verdict = ", which includes zero" if interval.low <= 0 <= interval.high else ""
    return f" For sites like these, the 95% interval of the difference is {_points(row)} points{verdict}."


def _points(row: Row) -> str:
    return f"{number(row['change_low'])} to {number(row['change_high'])}"
