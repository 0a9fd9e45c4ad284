"""Measures against a size: lines with shaded ranges, each labelled at its end."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from studies.charts.colours import OTHER, PALETTE
from studies.charts.declaration import Drawing
from studies.charts.end_labels import PLOT_HEIGHT, end_labels, longest_line
from studies.tables.declaration import Row
from studies.tables.formatting import sentences

_AXIS_HEIGHT = 50
_HEADROOM = 0.04  # of the scale, so that no point sits on the frame
_BELOW = 14  # pixels; the label of a line that ends early must not lie on the one that goes on from there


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


class _Scale(NamedTuple):
    bottom: float
    top: float
    is_logarithmic: bool

    def pixels_down(self, value: float) -> float:
        bottom, top, value = map(math.log if self.is_logarithmic else float, (self.bottom, self.top, value))
        return PLOT_HEIGHT * (top - value) / (top - bottom)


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
    colours = dict(zip(dict.fromkeys(point.series for point in shown), PALETTE, strict=False))
    rows: list[Row] = [
        point._asdict()
        | {
            "at": place(point.x),
            "low": _bound(point.low, point, y),
            "high": _bound(point.high, point, y),
            "colour": OTHER if point.doubtful else colours[point.series],
        }
        for point in shown
    ]
    if len(shown) < len(points):
        note = sentences(note, "Values of zero or less have no place on a logarithmic scale, and are left out.")
    if shown and not ticks:
        ticks = [10**power for power in range(len(str(int(max(point.x for point in shown)))))]
    scale = _scale([row[end] for row in rows for end in ("low", "y", "high")], y.logarithmic)
    labels = _labels(rows, scale)
    data = {
        "points": rows,
        "ticks": [{"at": place(tick), "label": f"{tick:,}"} for tick in ticks if shown],
        "labels": labels,
    }
    signals = {
        "xTitle": x.title,
        "yTitle": y.title,
        "height": PLOT_HEIGHT,
        "extent": [scale.bottom, scale.top],
        "labelCharacters": longest_line(labels),
    }
    return Drawing(title, note, "lines", data, signals, PLOT_HEIGHT + _AXIS_HEIGHT, ("y",) if y.logarithmic else ())


def _bound(value: float | None, point: Point, axis: Axis) -> float:
    return point.y if value is None or (axis.logarithmic and value <= 0) else value


def _scale(values: Sequence[float], is_logarithmic: bool) -> _Scale:
    least, most = min(values, default=1), max(values, default=1)
    if is_logarithmic:
        margin = max(most / least, 10) ** _HEADROOM
        return _Scale(least / margin, most * margin, True)
    bottom = min(least, 0)
    return _Scale(bottom, most + _HEADROOM * (most - bottom) if most > bottom else bottom + 1, False)


def _labels(rows: Sequence[Row], scale: _Scale) -> list[Row]:
    ends = {row["series"]: row for row in sorted(rows, key=lambda row: row["at"])}
    goes_on = {(row["at"], row["y"]) for row in rows if row is not ends[row["series"]]}
    wanted = {
        series: scale.pixels_down(end["y"]) + _BELOW * ((end["at"], end["y"]) in goes_on)
        for series, end in ends.items()
    }
    return [
        {"series": series, "at": ends[series]["at"], "end": ends[series]["y"], "colour": ends[series]["colour"]} | label
        for series, label in end_labels(wanted).items()
    ]
