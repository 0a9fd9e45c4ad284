"""Putting a dataset's page together from figures, listings and filters."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial, wraps
from typing import Any, NamedTuple

from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.urls import URLPattern, path

from studies.builds.errors import NotInDataError, NotInVersionError
from studies.charts.declaration import AnyChart
from studies.pages.addresses import address
from studies.pages.declaration import Card, all_pages, all_tabs
from studies.pages.directory_offer import directory_offer
from studies.pages.figure import Figure, make_figure
from studies.pages.filters import Filters, make_filters
from studies.pages.listing import Listing, make_listing
from studies.pages.rows import Link
from studies.pages.shelves import tables_under
from studies.pages.visits import View, Visit, as_text, dataset_view
from studies.tables.declaration import AnyTable, B, P, Row, Table
from studies.tables.description import describe_source, graph_shortfall
from studies.tables.parameters import Parameters
from studies.tables.selection import Selection
from studies.versions.access import InstalledBuild

PAGING = ("sort", "page")  # what a page with a paged listing takes


class Absent(NamedTuple):
    """Stands where the data has no answer."""

    title: str
    absent: str


@dataclass(frozen=True)
class PageBuilder:
    visit: Visit
    section: str
    fixed: Mapping[str, str] = field(default_factory=dict)  # what the page is about, which its own links need not say

    @property
    def values(self) -> dict[str, str]:
        """Only a paged listing follows the URL's order."""
        return {**self.visit.values, "sort": "", **self.fixed}

    def select(self, table: Table[P, B], **values: str) -> Selection[P, B]:
        return Selection(table, self.visit.build, self.values | values)

    def figure(self, chart: AnyChart, **values: str) -> Figure | Absent:
        try:
            selection = chart.select(self.visit.build, self.values | values)
            return make_figure(self.visit, chart, selection)
        except NotInDataError as error:
            return Absent(chart.table.title, str(error))

    def listing(
        self,
        table: AnyTable,
        rows: int = 10,
        *,
        paged: bool = False,
        columns: Sequence[str] = (),
        title: str = "",
        note: str = "",
        actions: Callable[[Row], list[Link]] | None = None,
        **values: str,
    ) -> Listing | Absent:
        order = {"sort": self.visit.values.get("sort", "")} if paged else {}
        try:
            selection = self.select(table, **order | values)
            return make_listing(
                self.visit, selection, rows, paged=paged, columns=columns, title=title, note=note, actions=actions
            )
        except NotInDataError as error:
            return Absent(title or table.title, str(error))

    def filters(self, *kinds: type[Parameters], fields: Sequence[str] = ()) -> Filters:
        return make_filters(self.visit, self.values, kinds, fields)

    def render(self, template: str, title: str, /, **context: Any) -> HttpResponse:
        build = self.visit.build
        context |= {
            "title": title,
            "build": build,
            "dataset": build.dataset,
            "ignored": self.visit.ignored,
            "source": describe_source(build) if build.exists else "",
            "shortfall": graph_shortfall(build) if build.exists else "",
            "directory_offer": partial(directory_offer, self.visit),
            "tabs": [
                (tab.label, address(build, tab.route), tab.route == self.section)
                for tab in all_tabs()
                if build.has(tab.need)
            ],
            "tables": tables_under(build, match.url_name or "") if (match := self.visit.request.resolver_match) else [],
            "suggestions_url": address(build, "suggestions"),
            "pin": f"?v={build.version}" if build.pinned else "",
            "preview": next((value for value in context.values() if isinstance(value, Figure)), None),
        }
        return render(self.visit.request, template, context)


class ShownCard(NamedTuple):
    build: InstalledBuild
    title: str
    finding: str
    url: str
    figure: Figure | Absent | None


def show_card(visit: Visit, card: Card, *, with_chart: bool = True) -> ShownCard:
    page = PageBuilder(replace(visit, values=dict(card.values)), card.route)
    figure = page.figure(card.chart) if card.chart and with_chart else None
    return ShownCard(
        visit.build, card.title, card.finding, address(visit.build, card.route, values=card.values), figure
    )


def page_route(
    route: str, view: View, name: str, methods: tuple[str, ...] = ("GET", "HEAD"), *, offers_directory: bool = False
) -> URLPattern:
    """A study that this data cannot answer has no tab, but its address still says why.

    `offers_directory` is for a page whose answer a language directory would give.
    """

    @wraps(view)
    def explained(visit: Visit, **arguments: Any) -> HttpResponseBase:
        stand_ins = (one for pages in all_pages() for one in pages.stand_ins if one.route == name)
        try:
            return next((one.view for one in stand_ins if visit.build.has(one.need)), view)(visit, **arguments)
        except NotInDataError as error:
            title = "Not in this version" if isinstance(error, NotInVersionError) else "Not in this data"
            title = title if visit.build.exists else "Not indexed yet"
            page = PageBuilder(replace(visit, ignored={}), "")  # the view's own parameters are among them
            return page.render("dataset/absent.html", title, message=str(error), offers_directory=offers_directory)

    return path(route, dataset_view(explained, methods=methods), name=name)


def file_view(view: View) -> View:
    return dataset_view(view, as_text, is_file=True)
