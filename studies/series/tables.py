"""A topic's two tables, `trend-NAME` and `compare-NAME`. Their measures do not depend on the sample's size."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from studies.builds.reader import OpenBuild
from studies.series.basis import Comparing, Series, Trending, open_comparison, open_trend
from studies.series.differences import compare_methods, differences, in_words, pages_per_domain_caveats
from studies.series.queries import over_time, side_by_side
from studies.series.topic import Topic
from studies.tables.declaration import NOT_IN_DATA, Column, Query, Table, Unit, computed_rows
from studies.tables.description import describe_source, title_among
from studies.tables.formatting import listed, points, sentences, signed
from studies.tables.intervals import has_intervals, interval_caveats, interval_columns
from studies.tables.presentation import THIN, Doubt, Presentation

_DATASET = Column("dataset", Unit.TEXT, "The dataset.")
_DATE = Column(
    "date", Unit.TEXT, "The dataset's median day of capture, or the date that it was given.", blank="undated"
)
_VERSION = Column(
    "version", Unit.COUNT, "The dataset's version. Empty while it is still being read.", blank="provisional"
)
_MADE_DIFFERENTLY = Column(
    "made_differently",
    Unit.TEXT,
    "How the dataset's making differs from that of most of the datasets, or else from the newest's.",
    blank="–",
    label="made differently",
)
_CHANGE = Column(
    "change", Unit.NUMBER, "The share in the other dataset less the share in this one, in percentage points.", blank="–"
)
_THIN_IN_EITHER = Doubt("thin", "thin evidence in one dataset or both")


def trend_table(topic: Topic) -> Table[Trending, Series]:
    of_domains = any(measure.is_of_domains for measure in topic.measures)
    shares = [_in_dataset(measure.share, "the dataset", topic.gap_means) for measure in topic.measures]
    counts = [replace(_in_dataset(measure.count, "the dataset"), blank="–") for measure in topic.measures]

    def rests_on(build: OpenBuild, filters: Trending) -> Series:
        return topic.settled(open_trend(build, filters, lambda one: topic.require(one, filters)), filters)

    def query(trend: Series, filters: Trending) -> Query:
        methods = compare_methods(trend.answering, [topic.own_table], of_domains=of_domains)
        columns = [_DATASET, _DATE, _VERSION, _MADE_DIFFERENTLY]
        cells = [(one.build.name, one.date, one.build.version, methods.aspects(one) or None) for one in trend.points]
        rows = [{column.name: cell for column, cell in zip(columns, row, strict=True)} for row in cells]
        return over_time(topic, trend, filters, computed_rows(columns, rows).frames["computed"])

    def caveats(trend: Series, filters: Trending) -> list[str]:
        depths = pages_per_domain_caveats(trend.answering) if of_domains else []
        methods, part = compare_methods(trend.answering, [topic.own_table]), topic.narrowing(filters)
        narrowed = part and topic.narrowing_means.format(part)
        return _caveats(topic, trend, narrowed, *depths, *methods.in_words(), *_of_dates(trend))

    def present(trend: Series, _: Trending) -> Presentation:
        builds = {(point.build.name, point.build.version): point.build for point in trend.points}
        titles = {build.name: title_among(build, trend.builds()) for build in trend.builds()}
        formats = {"dataset": lambda name: titles.get(name) or str(name)}
        title = f"{topic.title} {trend.in_words}"
        return Presentation(
            lambda row: topic.doubts(row, [builds[row["dataset"], row["version"]]]), formats, title=title
        )

    meanings = listed([measure.meaning for measure in topic.measures])
    return Table(
        f"trend-{topic.own_table.name}",
        f"{topic.title} over time",
        f"Each {topic.nouns.one}'s {meanings}, from the oldest dataset to the newest. {topic.trend_order_means}",
        [
            *(_DATASET, _DATE, *_keys(topic)),
            *(column for share in shares for column in (share, *_bounds(share))),
            *(*counts, _thin(topic, "the dataset"), _VERSION, _MADE_DIFFERENTLY),
        ],
        f"standing DESC, {topic.key_sql}, position",
        query,
        topic.filters,
        topic.own_table.need,
        reads=topic.own_table.reads,
        costly=True,
        rests_on=rests_on,
        caveats=caveats,
        present=present,
    )


def comparison_table(topic: Topic) -> Table[Comparing, Series]:
    measure, gap = topic.measures[0], topic.gap_means * topic.compares_gaps
    own = measure.count, replace(measure.share, name="share", label="")
    ours = [_in_dataset(column, "this dataset", gap) for column in own]
    theirs = [
        replace(_in_dataset(one, "the other dataset", gap), name=f"other_{one.name}", label=f"other {one.heading}")
        for one in own
    ]
    thin = [_thin(topic, "either dataset")] * topic.is_thin_by_line

    def rests_on(build: OpenBuild, filters: Comparing) -> Series:
        return topic.settled(open_comparison(build, filters, lambda one: topic.require(one, filters)), filters)

    def caveats(both: Series, _: Comparing) -> list[str]:
        (one, two), found = both.points, differences(both.build, both.others[0], [topic.own_table])
        return _caveats(topic, both, f"{one.label} differs from {two.label} {in_words(found)}." if found else "")

    def present(both: Series, _: Comparing) -> Presentation:
        def doubts(row: Mapping[str, Any]) -> list[Doubt]:
            return [_THIN_IN_EITHER if doubt == THIN else doubt for doubt in topic.doubts(row, both.builds())]

        one, two = both.points
        endings = {measure.count.name: f" {measure.count.heading}", "share": ""}
        endings |= {"share_low": ", low", "share_high": ", high"}
        headings = {  # exports say "other" where a page can say which
            prefix + name: point.heading + ending
            for prefix, point in (("", one), ("other_", two))
            for name, ending in endings.items()
        }
        formats = {"change": points, "change_low": signed, "change_high": signed}
        return Presentation(doubts, formats, f"A change runs from {one.label} to {two.label}.", headings=headings)

    return Table(
        f"compare-{topic.own_table.name}",
        f"{topic.title} compared",
        sentences(measure.share.description.format("each of two datasets"), gap or "Both must have measured it."),
        [*_keys(topic), *ours, *theirs, _CHANGE, *thin, *_bounds(ours[-1]), *_bounds(theirs[-1]), *_bounds(_CHANGE)],
        f"{topic.comparison_order}, {topic.key_sql}",
        lambda both, _: side_by_side(topic, both),
        topic.comparing,
        topic.own_table.need,
        reads=topic.own_table.reads,
        costly=True,
        rests_on=rests_on,
        caveats=caveats,
        present=present,
    )


def _keys(topic: Topic) -> list[Column]:
    """They lead to no page, which would be that of one dataset."""
    return [replace(column, subject=None, holds=column.subject) for column in topic.keys]


def _in_dataset(column: Column, dataset: str, gap_means: str = "") -> Column:
    return replace(column, description=sentences(column.description.format(dataset), gap_means), blank=NOT_IN_DATA)


def _bounds(column: Column) -> list[Column]:
    return [replace(bound, blank="–") for bound in interval_columns(column, need=None)]


def _thin(topic: Topic, dataset: str) -> Column:
    description = f"Whether the evidence is thin in {dataset}. {topic.thin_means}"
    return Column("thin", Unit.FLAG, description, blank="–", label="thin evidence")


def _caveats(topic: Topic, series: Series, *of_making: str) -> list[str]:
    """They end with the other datasets, since a caption goes on to describe the first."""
    caveats = [
        *topic.caveats(series),
        *(point.absence for point in series.points),
        *of_making,
        *interval_caveats(*series.answering_builds.values(), of_links=topic.is_of_links),
        *_of_margins(series),
        *(
            describe_source(one.build, series.builds())
            for one in series.points
            if one.build.folder != series.build.folder
        ),
    ]
    return list(filter(None, caveats))


def _of_margins(series: Series) -> Iterator[str]:
    if lacking := list(dict.fromkeys(point.label for point in series.answering if point.lacks_margins)):
        yield f"Without intervals until reindexed: {listed(lacking)}. A change to or from such a version has none."
    with_margins = [point.label for point in series.ends.points if has_intervals(point.build)]
    if len(with_margins) == 1 and series.ends.has_intervals:
        yield f"The interval of a change has only the margin of {with_margins[0]}."


def _of_dates(trend: Series) -> Iterator[str]:
    dates = [point.date for point in trend.answering]
    if len(dates) > 1 and (undated := [point.label for point in trend.answering if not point.date]):
        yield f"Undated, and so placed first: {listed(undated)}."
    if twins := [point.label for point in trend.answering if point.date and dates.count(point.date) > 1]:
        yield f"Of equal date, and so in order of name and version: {listed(twins)}."
