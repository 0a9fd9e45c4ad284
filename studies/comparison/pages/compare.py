"""A dataset beside any number of others. Two are a trend too, and get a comparison of their own as well."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, cast

from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect

from studies.builds.errors import NotInDataError
from studies.builds.reader import OpenBuild
from studies.charts.declaration import AnyChart
from studies.comparison import charts, findings
from studies.comparison.basis import Comparing, two_builds
from studies.comparison.pages.dataset_choices import dataset_choices, opening_choice
from studies.comparison.pages.trend_listing import OwnTable, make_trend_listing
from studies.comparison.trends import charts as trend_charts
from studies.comparison.trends.basis import MAX_DATASETS, Trend, mention_as_asked, open_trend
from studies.comparison.trends.charts import LibraryOptions
from studies.comparison.trends.lines import Lines
from studies.comparison.trends.methods import compare_methods
from studies.comparison.trends.pairs import PairTrending
from studies.comparison.trends.points import Point
from studies.pages.addresses import address
from studies.pages.figure import Figure, make_figure
from studies.pages.listing import Listing, make_listing
from studies.pages.page import Absent, PageBuilder
from studies.pages.visits import Visit
from studies.tables.formatting import listed, sentences
from studies.tables.parameters import join_list, split_list
from studies.versions.access import InstalledBuild

_ROWS = 15
_COMPARED = {
    "source",
    "target",
    "library",
    "pairs",
    "pages",
    "share",
    "other_pairs",
    "other_pages",
    "other_share",
    "change",
}
_MOST_BESIDE_A_CHART = 3  # datasets whose columns fit in half the page


@dataclass(frozen=True)
class Topic:
    trend: AnyChart
    lines: Callable[[Any], Lines]
    own_table: OwnTable
    comparison: AnyChart
    find: Callable[[findings.Comparison], findings.Finding]


class Section(NamedTuple):
    finding: str
    figures: Sequence[Figure | Absent]
    listing: Listing | Absent | None = None
    listing_is_beside: bool = False  # the one figure, and not under all of them


_TOPICS = [
    Topic(
        trend_charts.PAIRS,
        trend_charts.pair_lines,
        lambda build, row: address(
            build, "table", "language-pairs", values={"source": row["source"], "target": row["target"]}
        ),
        charts.PAIRS,
        findings.find_in_pairs,
    ),
    Topic(
        trend_charts.LIBRARIES,
        trend_charts.library_lines,
        lambda build, row: address(build, "table", "libraries", values={"q": row["library"]}),
        charts.LIBRARIES,
        findings.find_in_libraries,
    ),
]


def compare(visit: Visit) -> HttpResponse:
    request, build = visit.request, visit.build
    if len(request.GET.getlist("with")) > 1:
        return redirect(f"{request.path}?{_with_one_list(request.GET, build)}")
    visit = visit.taking(PairTrending, LibraryOptions, Comparing if request.GET.get("other") else "other")
    visit = replace(visit, values=visit.values | {"with": join_list(_mentions(visit))})
    page = PageBuilder(visit, "compare")
    LibraryOptions.read(visit.values, build)  # a bad value is refused even while nothing is chosen
    chosen = PairTrending.read(visit.values, build)
    trend = open_trend(build, chosen)
    context: dict[str, object] = {
        "choices": dataset_choices(build, chosen.with_),
        "own": mention_as_asked(build),
        "limit": MAX_DATASETS,
        "filters": page.filters(PairTrending, LibraryOptions, only=["source", "target", "library", "by"]),
    }
    if len(trend.points) > 1:
        context |= {
            "made_up": listed([one.label for one in trend.points if one.build.manifest.provenance.synthetic]),
            "provisional": listed([one.label for one in trend.points if one.build.version is None]),
            "undated": listed([one.label for one in trend.points if not one.date]),
            "differences": compare_methods(trend.points, of_domains=visit.values.get("by") == "domains").in_words(),
            "sections": [_section(visit, trend, topic) for topic in _TOPICS],
        }
    return page.render("comparison/compare.html", "Compare", **context)


def _with_one_list(query: QueryDict, build: OpenBuild) -> str:
    """Check boxes send `with` once each. The form always sends the page's own dataset, so that none can be chosen."""
    own = mention_as_asked(build)
    tidy = QueryDict(mutable=True)
    tidy["with"] = join_list([one for one in split_list(",".join(query.getlist("with"))) if one != own] or [own])
    for name, values in query.lists():
        if name != "with":
            tidy.setlist(name, list(filter(None, values)))
    return tidy.urlencode(safe=",@")


def _mentions(visit: Visit) -> list[str]:
    comparing = Comparing.read(visit.values, visit.build)
    other = [mention_as_asked(two_builds(visit.build, comparing).second)] if comparing.other else []
    return [*split_list(visit.values.get("with", "")), *other] or opening_choice(visit.build)


def _section(visit: Visit, trend: Trend, topic: Topic) -> Section:
    table = topic.trend.table
    try:
        # A table's address is that of a dataset that has its figures.
        host = next((build for build in trend.builds() if table.is_in(build)), trend.build)
        others = [mention_as_asked(build) for build in trend.builds() if build is not host]
        hosted = replace(visit, build=cast(InstalledBuild, host), values=visit.values | {"with": join_list(others)})
        selection = topic.trend.select(host, _without_defaults(hosted.values, topic))
        if len(selection.basis.answering) < 2:
            raise NotInDataError(sentences(*(point.absence for point in selection.basis.points)))
        lines, figure = topic.lines(selection), make_figure(hosted, topic.trend, selection)
        if len(trend.points) == 2 and selection.given.keys() == {"with"}:
            return _section_of_two(visit, topic, figure, *trend.points)
        listing = make_trend_listing(hosted, lines, _ROWS, topic.own_table)
        return Section(lines.headline(), [figure], listing, len(selection.basis.answering) <= _MOST_BESIDE_A_CHART)
    except NotInDataError as error:
        return Section("", [Absent(table.title, str(error))])


def _without_defaults(values: dict[str, str], topic: Topic) -> dict[str, str]:
    defaults = {name: field.initial for name, field in topic.trend.parameters.form_fields().items()}
    return {name: value for name, value in values.items() if value != defaults.get(name)}


def _section_of_two(visit: Visit, topic: Topic, over_time: Figure, older: Point, newer: Point) -> Section:
    """Seen from the older dataset, a comparison's change runs forward in time, on the page and in its files alike."""
    values = {"other": newer.build.name, "other_v": str(newer.build.version) if newer.build.pinned else ""}
    page, table = (
        PageBuilder(replace(visit, build=cast(InstalledBuild, older.build), values=values), "compare"),
        topic.comparison.table,
    )
    compared = page.select(table)
    finding, columns = topic.find(compared), [column.name for column in table.columns if column.name in _COMPARED]
    listing = make_listing(page.visit, compared, _ROWS, paged=False, only=columns, quoted=finding.row)
    return Section(finding.text, [over_time, page.figure(topic.comparison)], listing)
