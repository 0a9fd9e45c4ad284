"""The shapes that several charts share: bars and heat maps."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from django.utils.text import capfirst

from studies.charts.colours import PALETTE
from studies.charts.declaration import Drawing
from studies.tables.declaration import Row, Subject
from studies.tables.formatting import DRAWN, sentences
from studies.tables.intervals import Interval, as_clause
from studies.tables.presentation import Doubt

WHISKERS = "A whisker is the 95% interval."

_QUIET_BELOW = 1  # percent; a wall of "<1" would hide the cells that matter
_KEY_HEIGHT = 30
_MANY_ROWS = 25
_HEAT_MAP_MARGINS = 175  # pixels, for the columns' names, the legend and a scroll bar


def with_doubts(tip: str, doubts: Sequence[Doubt]) -> str:
    return "".join([tip, *(f". {capfirst(doubt.meaning)}" for doubt in doubts)])


def explain_doubts(mark: str, doubts: Iterable[Sequence[Doubt]]) -> str:
    """What the marks that are drawn differently stand for, if there are any."""
    meanings = dict.fromkeys(doubt.meaning for of_one_mark in doubts for doubt in of_one_mark)
    return f"{mark} means {', or '.join(meanings)}." if meanings else ""


class Bar(NamedTuple):
    label: str
    value: float
    text: str  # the value in words
    subject: Subject | None = None
    series: str = ""
    colour: str | None = None
    doubts: Sequence[Doubt] = ()
    interval: Interval | None = None  # in percent

    @property
    def tip(self) -> str:
        interval = as_clause(self.interval)
        return with_doubts(
            f"{self.label}{', ' if self.series else ''}{self.series}: {self.text}{interval}", self.doubts
        )


def bars(title: str, note: str, entries: Sequence[Bar], whole: float = 100) -> Drawing:
    """Bars with the same label stand together, one for each series. `whole` is the value that 100% would have."""
    series = list(dict.fromkeys(bar.series for bar in entries))
    rows = [
        bar._asdict()
        | {
            "slot": series.index(bar.series),
            "colour": bar.colour or PALETTE[series.index(bar.series)],
            "text": ", ".join([bar.text, *(doubt.mark for doubt in bar.doubts)]),
            "tip": bar.tip,
            "interval": bar.interval is not None,
            "low": bar.interval.low * whole / 100 if bar.interval else bar.value,
            "high": bar.interval.high * whole / 100 if bar.interval else bar.value,
        }
        for bar in entries
    ]
    labels = list(dict.fromkeys(bar.label for bar in entries))
    height = max(1, len(labels)) * (26 if len(series) < 2 else 10 + 14 * len(series))
    key: list[Row] = [{"series": name, "colour": colour} for name, colour in zip(series, PALETTE, strict=False) if name]
    return Drawing(
        title,
        sentences(note, WHISKERS if any(bar.interval for bar in entries) else ""),
        "bars",
        {"bars": rows, "key": key},
        {"slots": len(series), "labels": labels, "height": height},
        height + _KEY_HEIGHT * bool(key),
        warning=explain_doubts("A pale bar", (bar.doubts for bar in entries)),
    )


class Cell(NamedTuple):
    row: str
    column: str
    value: float  # in percent
    text: str
    tip: str
    subject: Subject | None = None
    doubts: Sequence[Doubt] = ()


def heat_map(
    title: str, note: str, cells: Sequence[Cell], order: Sequence[str], groups: Mapping[str, Sequence[str]] = {}
) -> Drawing:
    """`groups` names runs of the labels, which are ruled off from each other."""
    cells = [cell._replace(text="") if cell.value < _QUIET_BELOW else cell for cell in cells]
    rows, columns = {cell.row for cell in cells}, {cell.column for cell in cells}
    row_height = 26 if len(rows) <= _MANY_ROWS else 19
    signals = {
        "rows": [label for label in order if label in rows],
        "columns": [label for label in order if label in columns],
        "rowHeight": row_height,
        "leastWidth": max(18, 7 * max((len(cell.text) for cell in cells), default=0) + 4),  # so that every number shows
    }
    data = {"cells": [cell._asdict() | {"tip": with_doubts(cell.tip, cell.doubts)} for cell in cells]}
    for side, labels in (("row", rows), ("column", columns)):
        firsts = {name: next((one for one in members if one in labels), "") for name, members in groups.items()}
        data[f"{side}_groups"] = [{"name": name, "first": first} for name, first in firsts.items() if first]
    if not all(cell.text for cell in cells):
        note = sentences(note, f"{DRAWN} shares under {_QUIET_BELOW}% without their numbers.")
    warning = explain_doubts("A dashed cell", (cell.doubts for cell in cells if cell.text))
    return Drawing(title, note, "heat-map", data, signals, _HEAT_MAP_MARGINS + row_height * len(rows), warning=warning)
