"""Shares over time: lines with intervals, each labelled at its end."""

from collections.abc import Callable, Mapping, Sequence
from datetime import date
from typing import NamedTuple

from studies.charts.colours import PALETTE
from studies.charts.declaration import Drawing
from studies.charts.end_labels import PLOT_HEIGHT, end_labels, longest_line
from studies.charts.shapes import WHISKERS, explain_doubts, with_doubts
from studies.tables.declaration import Row
from studies.tables.formatting import percent, sentences
from studies.tables.intervals import Interval, as_clause
from studies.tables.presentation import Doubt

_HEADROOM = 1.05
_LEAST_LABEL = 8  # characters of room, since the letters of a short name may all be wide
_DATE_LENGTHS = (len("YYYY"), len("YYYY-MM"), len("YYYY-MM-DD"))
_COLOURS = [colour for colour in PALETTE if colour != "#ddcc77"]  # too pale for a thin line
MAX_LINES = len(_COLOURS)


class Moment(NamedTuple):
    name: str
    date: str
    day: int  # its date as a number, which no two share


class Reading(NamedTuple):
    share: float
    interval: Interval | None
    doubts: Sequence[Doubt]
    made_differently: str  # in what


def timeline(
    title: str,
    note: str,
    moments: Sequence[Moment],
    lines: Mapping[str, Sequence[Reading | None]],
    *,
    by_year: bool = False,
    as_text: Callable[[float], str] = percent,
) -> Drawing:
    """Each line has a reading for each moment, or None for a gap, and at least one reading.

    `by_year` is for many moments: the axis names years, and the points are small.
    """
    points: list[Row] = [
        _point(name, moment, reading, as_text)
        | {"at": moment.day, "colour": colour, "slot": 0 if by_year else slot - (len(lines) - 1) / 2}
        for slot, ((name, readings), colour) in enumerate(zip(lines.items(), _COLOURS, strict=False))
        for moment, reading in zip(moments, readings, strict=True)
    ]
    drawn = [reading for readings in lines.values() for reading in readings if reading]
    top = _HEADROOM * max((point["high"] for point in points), default=0) or 1
    days = _new_years(moments) if by_year else zip((one.day for one in moments), _short_dates(moments), strict=True)
    ticks = [{"at": day, "label": name} for day, name in days if points]
    labels = _labels(points, top)
    note = sentences(
        note,
        WHISKERS if any(reading.interval for reading in drawn) else "",
        "A missing point is no zero: it is not in that data." if len(drawn) < len(points) else "",
    )
    is_mixed = any(reading.made_differently for reading in drawn)
    warning = sentences(
        explain_doubts("A hollow point", (reading.doubts for reading in drawn)),
        "A diamond marks a dataset that was made differently." if is_mixed else "",
    )
    signals = {
        "height": PLOT_HEIGHT,
        "top": top,
        "dot": 14 if by_year else 48,
        "labelCharacters": max(longest_line(labels), _LEAST_LABEL),
    }
    data = {"points": points, "ticks": ticks, "labels": labels}
    return Drawing(title, note, "timeline", data, signals, PLOT_HEIGHT + 80, warning=warning)


def _point(series: str, moment: Moment, reading: Reading | None, as_text: Callable[[float], str]) -> Row:
    if reading is None:
        return {"series": series, "share": 0, "high": 0, "tip": ""}
    low, high = reading.interval or (reading.share, reading.share)
    interval = as_clause(reading.interval)
    tip = f"{series}, {moment.name} ({moment.date}): {as_text(reading.share)}{interval}"
    difference = f". Made differently: {reading.made_differently}" if reading.made_differently else ""
    return {
        "series": series,
        "share": reading.share,
        "low": low,
        "high": high,
        "tip": with_doubts(tip, reading.doubts) + difference,
        "hollow": bool(reading.doubts),
        "diamond": bool(reading.made_differently),
    }


def _new_years(moments: Sequence[Moment]) -> list[tuple[int, str]]:
    first, last = (date.fromordinal(one.day).year for one in (moments[0], moments[-1]))
    return [(date(year, 1, 1).toordinal(), str(year)) for year in range(first, last + 1)]


def _short_dates(moments: Sequence[Moment]) -> list[str]:
    """Years, or else months or days: whatever tells them apart."""
    cuts = [[moment.date[:length] for moment in moments] for length in _DATE_LENGTHS]
    return next(dates for dates in cuts if len(set(dates)) == len(dates))


def _labels(points: Sequence[Row], top: float) -> list[Row]:
    last_points = {point["series"]: point for point in points if point["tip"]}
    labels = end_labels({name: PLOT_HEIGHT * (1 - end["share"] / top) for name, end in last_points.items()})
    return [
        {key: last_points[name][key] for key in ("series", "at", "slot", "share", "colour")} | label
        for name, label in labels.items()
    ]
