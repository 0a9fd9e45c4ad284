"""A dataset beside any number of others. Two are a trend too, and get a comparison of their own as well."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, cast

from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect

from ingest.formats.dataset_names import MAX_DATASETS
from studies.builds.errors import NotInDataError
from studies.builds.reader import OpenBuild
from studies.pages.figure import Figure, make_figure
from studies.pages.listing import Listing, make_listing
from studies.pages.page import Absent, PageBuilder
from studies.pages.visits import Visit
from studies.series.basis import Comparing, Point, Series, Trending, mention_as_asked, open_trend
from studies.series.differences import compare_methods
from studies.series.findings import find_in_comparison
from studies.series.lines import Lines
from studies.series.pages.dataset_choices import dataset_choices, opening_choice
from studies.series.pages.moves import link_to_moves
from studies.series.pages.trend_listing import make_trend_listing
from studies.series.study import COMPARISONS, TOPICS, TRENDS
from studies.series.topic import Topic
from studies.tables.formatting import listed, sentences
from studies.tables.parameters import join_list, split_list
from studies.versions.access import InstalledBuild

_ROWS = 15
_MOST_BESIDE_A_CHART = 3  # datasets whose columns fit in half the page
_OPTIONS = [topic.chart_options for topic in TOPICS]
_DEFAULTS = {name: field.initial for one in _OPTIONS for name, field in one.form_fields().items() if name != "with"}


class Section(NamedTuple):
    finding: str
    figures: Sequence[Figure | Absent]
    listing: Listing | None = None
    listing_is_beside: bool = False  # the one figure, and not under all of them


def compare(visit: Visit) -> HttpResponse:
    request, build = visit.request, visit.build
    if len(request.GET.getlist("with")) > 1:
        return redirect(f"{request.path}?{_with_one_list(request.GET, build)}")
    visit = visit.taking(*_OPTIONS, Comparing if request.GET.get("other") else "other")
    visit = replace(visit, values=visit.values | {"with": join_list(_mentions(visit))})
    page = PageBuilder(visit, "compare")
    # A bad value is refused even while nothing is chosen.
    measures = [topic.measure(topic.chart_options.read(visit.values, build)) for topic in TOPICS]
    chosen = Trending.read(visit.values, build)
    trend = open_trend(build, chosen)
    topics = [topic for topic in TOPICS if any(one.has(topic.shown_with) for one in trend.builds())] or TOPICS
    options = [topic.chart_options for topic in reversed(topics)]  # the first one's label for a field wins
    fields = list(dict.fromkeys(name for one in reversed(options) for name in one.form_fields() if name in _DEFAULTS))
    fields.sort(key=lambda name: name == "linking")  # so that the library stays in view
    context: dict[str, object] = {
        "choices": dataset_choices(build, chosen.with_),
        "own": mention_as_asked(build),
        "limit": MAX_DATASETS,
        "filters": page.filters(*options, fields=fields),
    }
    if len(trend.points) > 1:
        of_domains = any(measure.is_of_domains for measure in measures)
        methods = compare_methods(trend.points, [topic.own_table for topic in topics], of_domains=of_domains)
        context |= {
            "made_up": listed([one.label for one in trend.points if one.build.manifest.provenance.synthetic]),
            "provisional": listed([one.label for one in trend.points if one.build.version is None]),
            "undated": listed([one.label for one in trend.points if not one.date]),
            "differences": methods.in_words(),
            "cautions": dict.fromkeys(topic.caution for topic in topics if topic.caution),
            "moves": link_to_moves(trend, visit.values.get("library", "")),
            "sections": [_section(visit, trend, topic) for topic in topics],
        }
    return page.render("series/compare.html", "Compare", **context)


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
    asked = Comparing.read(visit.values, visit.build)
    other = [mention_as_asked(visit.build.open_other(asked.other, asked.other_v))] if asked.other else []
    return [*split_list(visit.values.get("with", "")), *other] or opening_choice(visit.build)


def _section(visit: Visit, trend: Series, topic: Topic) -> Section:
    chart = TRENDS[topic]
    try:
        # A table's address is that of a dataset that has its figures.
        host = next(filter(chart.table.is_in, trend.builds()), trend.build)
        others = [mention_as_asked(build) for build in trend.builds() if build is not host]
        hosted = _visit_to(host, visit, visit.values | {"with": join_list(others)})
        selection = chart.select(host, {name: one for name, one in hosted.values.items() if one != _DEFAULTS.get(name)})
        if len(selection.basis.answering) < 2:
            raise NotInDataError(sentences(*(point.absence for point in selection.basis.points)))
        figure = make_figure(hosted, chart, selection)
        if len(trend.points) == 2 and selection.given.keys() <= {"with", *topic.comparing.form_fields()}:
            over_time = [] if selection.basis.why_no_series else [figure]  # or else the same bars twice
            return _section_of_two(visit, topic, over_time, *trend.points)
        lines = Lines(topic, selection)
        headline, quoted = lines.headline()
        listing = make_trend_listing(hosted, lines, _ROWS, quoted)
        return Section(headline, [figure], listing, len(selection.basis.answering) <= _MOST_BESIDE_A_CHART)
    except NotInDataError as error:
        return Section("", [Absent(chart.table.title, str(error))])


def _section_of_two(visit: Visit, topic: Topic, over_time: list[Figure], older: Point, newer: Point) -> Section:
    """Seen from the older dataset, a comparison's change runs forward in time, on the page and in its files alike."""
    other = {"other": newer.build.name, "other_v": str(newer.build.version) if newer.build.pinned else ""}
    values = topic.comparing.given_in(visit.values) | other
    visit, chart = _visit_to(older.build, visit, values), COMPARISONS[topic]
    compared = chart.select(older.build, values)
    finding = find_in_comparison(topic, compared, compared.rows())
    columns = [one.name for one in chart.table.columns if not one.name.endswith(("_low", "_high", "thin"))]
    listing = make_listing(visit, compared, _ROWS, paged=False, columns=columns, quoted=finding.row)
    return Section(finding.text, [*over_time, make_figure(visit, chart, compared)], listing)


def _visit_to(build: OpenBuild, visit: Visit, values: dict[str, str]) -> Visit:
    return replace(visit, build=cast(InstalledBuild, build), values=values)  # an installed build opened it
