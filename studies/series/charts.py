"""A topic's two charts, of any number of datasets and of two. Only a series in time is drawn as lines."""

from collections.abc import Mapping, Sequence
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
from studies.tables.declaration import NOT_IN_DATA
from studies.tables.formatting import DRAWN, first_of, listed, percent, sentences
from studies.tables.intervals import interval_of
from studies.tables.selection import Selection

MAX_LINES = 6
MAX_LABELS = 12


def trend_chart(topic: Topic) -> Chart[Trending, Series]:
    name, description = (
        f"{topic.chart_name}-trend",
        f"{topic.title} over time, or as bars if the datasets are no series in time.",
    )
    return Chart(name, description, trend_table(topic), partial(_over_time, topic), topic.chart_options)


def comparison_chart(topic: Topic) -> Chart[Comparing, Series]:
    name, description = f"{topic.chart_name}-change", f"{topic.title} in two datasets."
    return Chart(name, description, comparison_table(topic), partial(_side_by_side, topic), topic.comparing)


def _over_time(topic: Topic, selection: Selection[Trending, Series]) -> Drawing:
    lines, trend = Lines(topic, selection), selection.basis
    readings = {lines.name(line): _readings(lines, line) for line in lines.notable(lines.first(MAX_LINES))}
    # A lone point shows no change, so it is left out where there is a choice.
    joined = {name: line for name, line in readings.items() if len(list(filter(None, line))) > 1}
    shown = readings if lines.count() <= MAX_LINES else joined or readings
    synthetic = [point.label for point in trend.answering if point.build.manifest.provenance.synthetic]
    left_out = first_of(len(shown), lines.count())
    note = sentences(
        left_out,
        topic.trend_order_means if left_out else "",
        f"Synthetic: {listed(synthetic)}." if synthetic else "",
    )
    lone = next(iter(shown)) if len(shown) == 1 and trend.why_no_series else ""  # which no label names
    subject = lone or topic.subject(selection.parameters, list(readings)) or topic.title
    title = f"{subject} {trend.in_words}"
    if why := trend.why_no_series:
        lead = f"Each bar is one {topic.nouns.one}'s {lines.measure.meaning} in one dataset."
        return bars(title, sentences(lead, note, f"The datasets are no series in time: {why}."), _bars(trend, shown))
    lead = f"Each line follows one {topic.nouns.one}: its {lines.measure.meaning} in each dataset."
    moments = [Moment(point.heading, point.date or "", point.day or 0) for point in trend.answering]
    return timeline(title, sentences(lead, note), moments, shown)


def _bars(trend: Series, lines: Mapping[str, Sequence[Reading | None]]) -> list[Bar]:
    """A group of bars for each line. Those of a lone line are named by their datasets, and need no key."""
    entries = []
    for name, readings in lines.items():
        for dataset, reading in zip(short_labels(trend.answering), readings, strict=True):
            label, series = (name, dataset) if len(lines) > 1 else (dataset, "")
            bar = Bar(label, 0, NOT_IN_DATA, series=series)
            if reading:
                share, interval, doubts, _ = reading
                bar = bar._replace(value=share, text=percent(share), doubts=doubts, interval=interval)
            entries.append(bar)
    return entries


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
