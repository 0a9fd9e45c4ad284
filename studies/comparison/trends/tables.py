"""What the tables of trends share. Each has a row for every line and every dataset, so a gap is a row too."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import pyarrow as pa

from studies.comparison.trends.basis import Trend
from studies.comparison.trends.methods import Methods, compare_methods
from studies.comparison.trends.points import Point
from studies.tables.declaration import NOT_IN_DATA, Column, Query, Unit, computed_rows
from studies.tables.description import describe_source
from studies.tables.formatting import listed
from studies.tables.intervals import interval_caveats, interval_columns, predates_intervals
from studies.tables.reading import fetch_columns

DATASET = Column("dataset", Unit.TEXT, "The dataset.")
DATE = Column("date", Unit.TEXT, "The dataset's median day of capture, or the date that it was given.", blank="undated")
VERSION = Column(
    "version", Unit.COUNT, "The dataset's version. Empty while it is still being read.", blank="provisional"
)
MADE_DIFFERENTLY = Column(
    "made_differently",
    Unit.TEXT,
    "How the dataset's making differs from that of most of the datasets, or else from the newest's.",
    blank="–",
    label="made differently",
)


def share_columns(own: Column, description: str) -> list[Column]:
    """`own` is the share in a dataset's own table."""
    share = replace(own, description=description, blank=NOT_IN_DATA)
    return [share, *(replace(bound, blank="–") for bound in interval_columns(share, need=None))]


def points_frame(trend: Trend, methods: Methods) -> pa.Table:
    """One row for each point, with its `position` in time."""
    rows = [
        {
            "dataset": point.build.name,
            "date": point.date,
            "version": point.build.version,
            "made_differently": methods.aspects(point) or None,
        }
        for point in trend.points
    ]
    return computed_rows([DATASET, DATE, VERSION, MADE_DIFFERENTLY], rows).frames["computed"]


def gather(trend: Trend, query_of: Callable[[Point], Query]) -> pa.Table:
    """Asks each build that can answer, and adds its `position` to its rows."""
    frames = []
    for position, point in enumerate(trend.points):
        if not point.absence:
            query = query_of(point)
            sql = f"SELECT {position:d} AS position, * FROM ({query.sql}) ORDER BY ALL"
            frames.append(fetch_columns(point.build, replace(query, sql=sql)))
    return pa.concat_tables(frames, promote_options="permissive")  # an older build may store narrower numbers


def trend_caveats(trend: Trend, *, of_links: bool = False) -> list[str]:
    """They end with the other datasets, since a caption goes on to describe the first."""
    others = [point for point in trend.points if point.build.folder != trend.build.folder]
    return [
        *(point.absence for point in trend.points if point.absence),
        *compare_methods(trend.answering).in_words(),
        *_of_dates(trend.answering),
        *_of_intervals(trend.answering, of_links),
        *(describe_source(point.build) for point in others),
    ]


def _of_dates(points: Sequence[Point]) -> Iterator[str]:
    if len(points) < 2:
        return
    if undated := [point.label for point in points if not point.date]:
        yield f"Undated, and so placed first: {listed(undated)}."
    dates = [point.date for point in points if point.date]
    if twins := [point.label for point in points if dates.count(point.date or "") > 1]:
        yield f"Of equal date, and so in order of name and version: {listed(twins)}."


def _of_intervals(points: Sequence[Point], of_links: bool) -> Iterator[str]:
    yield from interval_caveats(*(point.build for point in points), of_links=of_links)
    if old := [point.label for point in points if predates_intervals(point.build)]:
        yield f"Indexed before there were intervals: {listed(old)}."
