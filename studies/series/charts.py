"""A topic's two charts: lines for a trend, and bars for a comparison."""

from collections.abc import Sequence
from functools import partial

from studies.charts.declaration import Chart, Drawing
from studies.charts.shapes import Bar, bars
from studies.charts.timeline import Moment, Reading, timeline
from studies.series.basis import Comparing, Series, Trending
from studies.series.findings import Comparison, find_in_comparison
from studies.series.lines import Line, Lines
from studies.series.short_labels import short_labels
from studies.series.tables import comparison_table, trend_table
from studies.series.topic import Topic
from studies.tables.formatting import DRAWN, first_of, listed, sentences
from studies.tables.intervals import interval_of
from studies.tables.selection import Selection

MAX_LINES = 6
MAX_LABELS = 12

_TICK_CHARACTERS = 24  # that the axis has room for


def trend_chart(topic: Topic) -> Chart[Trending, Series]:
    name, description = f"{topic.chart_name}-trend", f"{topic.title} over time."
    return Chart(name, description, trend_table(topic), partial(_over_time, topic), topic.chart_options)


def comparison_chart(topic: Topic) -> Chart[Comparing, Series]:
    name, description = f"{topic.chart_name}-change", f"{topic.title} in two datasets."
    return Chart(name, description, comparison_table(topic), partial(_side_by_side, topic), Comparing)


def _over_time(topic: Topic, selection: Selection[Trending, Series]) -> Drawing:
    lines, trend = Lines(topic, selection), selection.basis
    readings = {lines.name(line): _readings(lines, line) for line in lines.notable(lines.first(MAX_LINES))}
    # A lone point shows no change, so it is left out where there is a choice.
    joined = {name: line for name, line in readings.items() if len(list(filter(None, line))) > 1}
    shown = readings if lines.count() <= MAX_LINES else joined or readings
    synthetic = [point.label for point in trend.answering if point.build.manifest.provenance.synthetic]
    left_out = first_of(len(shown), lines.count())
    note = sentences(
        f"Each line follows one {topic.nouns.one}: its {lines.measure.meaning} in each dataset.",
        left_out,
        topic.trend_order_means if left_out else "",
        f"Synthetic: {listed(synthetic)}." if synthetic else "",
    )
    moments = [
        Moment(point.heading, point.date, point.day, point in trend.timeline, tick)
        for point, tick in zip(trend.answering, short_labels(trend.answering, _TICK_CHARACTERS), strict=True)
    ]
    subject = topic.subject(selection.parameters, list(readings)) or topic.title
    return timeline(f"{subject} over time", note, moments, shown)


def _readings(lines: Lines, line: Line) -> Sequence[Reading | None]:
    share, doubts = lines.share, lines.selection.presentation.doubts
    rows = [(line[point.label], lines.methods.aspects(point)) for point in lines.trend.answering]
    return [
        None if row[share] is None else Reading(row[share], interval_of(row, share), doubts(row), aspects)
        for row, aspects in rows
    ]


def _side_by_side(topic: Topic, compared: Comparison) -> Drawing:
    rows = list(filter(topic.is_notable, compared.rows(sort="")))
    drawn, quoted = rows[:MAX_LABELS], find_in_comparison(topic, compared, rows).row
    left_out = first_of(len(drawn), len(rows))
    if quoted and quoted not in drawn:
        drawn[-1], left_out = quoted, f"{DRAWN} the first {MAX_LABELS - 1} of {len(rows):,}, and the largest change."
    ours, theirs = short_labels(compared.basis.points)
    entries = [
        Bar(
            topic.name(row),
            row[share] or 0,
            compared.readable(row, share),
            series=label,
            doubts=compared.presentation.doubts(row),
            interval=interval_of(row, share),
        )
        for row in drawn
        for share, label in {"share": ours, "other_share": theirs if theirs != ours else f"{theirs} (other)"}.items()
    ]
    reading = topic.measures[0].share.description.format("each dataset")
    return bars(f"{topic.title} in two datasets", sentences(reading, topic.comparison_order_means, left_out), entries)
