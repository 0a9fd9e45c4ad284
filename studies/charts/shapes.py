"""The shapes that several charts share: bars, heat maps and lines."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from studies.charts.colours import OTHER, PALETTE
from studies.charts.declaration import Drawing
from studies.tables.declaration import Row, Subject
from studies.tables.formatting import sentences
from studies.tables.intervals import Interval
from studies.tables.presentation import Doubt


def with_doubts(tip: str, doubts: Sequence[Doubt]) -> str:
    return "".join([tip, *(f". {doubt.meaning.capitalize()}" for doubt in doubts)])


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
        interval = f"; 95% interval {self.interval}" if self.interval else ""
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
    data = {"bars": rows, "key": _key([name for name in series if name])}
    whiskers = "A whisker is the 95% interval." if any(bar.interval for bar in entries) else ""
    note = sentences(note, whiskers, explain_doubts("A pale bar", (bar.doubts for bar in entries)))
    return Drawing(title, note, "bars", data, {"slots": len(series), "labels": labels, "height": height}, height + 30)


class Cell(NamedTuple):
    row: str
    column: str
    value: float  # in percent
    text: str
    tip: str
    subject: Subject | None = None
    doubts: Sequence[Doubt] = ()


def heat_map(title: str, note: str, cells: Sequence[Cell], order: Sequence[str]) -> Drawing:
    rows, columns = {cell.row for cell in cells}, {cell.column for cell in cells}
    signals = {
        "rows": [label for label in order if label in rows],
        "columns": [label for label in order if label in columns],
    }
    data = {"cells": [cell._asdict() | {"tip": with_doubts(cell.tip, cell.doubts)} for cell in cells]}
    note = sentences(note, explain_doubts("A dashed cell", (cell.doubts for cell in cells)))
    return Drawing(title, note, "heat-map", data, signals, 160 + min(28 * len(rows), 720))


class Point(NamedTuple):
    series: str
    x: float
    y: float
    tip: str = ""  # a point with no tip is only part of its line
    low: float | None = None
    high: float | None = None
    dashed: bool = False
    doubtful: bool = False  # its series is then grey and dotted


class Axis(NamedTuple):
    title: str
    logarithmic: bool = False


def lines(
    title: str,
    note: str,
    points: Sequence[Point],
    x: Axis,
    y: Axis,
    ticks: Sequence[int] = (),
    place: Callable[[float], float] | None = None,
) -> Drawing:
    """`place` maps x to a position, for an axis that is neither linear nor logarithmic."""
    place = place or (math.log if x.logarithmic else float)
    shown = [p for p in points if (p.x > 0 or not x.logarithmic) and (p.y > 0 or not y.logarithmic)]
    rows = [
        point._asdict()
        | {"at": place(point.x), "low": _bound(point.low, point, y), "high": _bound(point.high, point, y)}
        for point in shown
    ]
    if len(shown) < len(points):
        note = sentences(note, "Values of zero or less have no place on a logarithmic scale, and are left out.")
    if shown and not ticks:
        ticks = [10**power for power in range(len(str(int(max(point.x for point in shown)))))]
    doubtful = {point.series for point in shown if point.doubtful}
    key = _key(list(dict.fromkeys(point.series for point in shown)))
    data = {
        "points": rows,
        "ticks": [{"at": place(tick), "label": f"{tick:,}"} for tick in ticks if shown],
        "key": [entry | {"colour": OTHER} if entry["series"] in doubtful else entry for entry in key],
    }
    signals = {"xTitle": x.title, "yTitle": y.title, "logarithmic": y.logarithmic}
    return Drawing(title, note, "lines", data, signals, 480, ("y",) if y.logarithmic else ())


def _bound(value: float | None, point: Point, axis: Axis) -> float:
    return point.y if value is None or (axis.logarithmic and value <= 0) else value


def _key(series: Sequence[str]) -> list[Row]:
    return [{"series": name, "colour": colour} for name, colour in zip(series, PALETTE, strict=False)]
