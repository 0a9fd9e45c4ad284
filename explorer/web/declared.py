"""The page that every table and every chart gets."""

from collections.abc import Iterable

from django.http import HttpResponse
from django.urls import re_path

from studies.builds.errors import NotInDataError
from studies.charts.titles import Titling
from studies.pages.addresses import address, own_values
from studies.pages.kept_rows import KeptRows
from studies.pages.listing import Listing, make_listing
from studies.pages.page import PAGING, Absent, PageBuilder
from studies.pages.rows import Link
from studies.pages.shelves import switches, tab_of, title_of
from studies.pages.visits import Visit, dataset_view
from studies.registry import CHARTS, TABLES
from studies.tables.declaration import AnyTable
from studies.tables.only import Only

_TABLE_ROWS = 50


def one_of(group: str, names: Iterable[str]) -> str:
    return f"(?P<{group}>{'|'.join(names)})"


TABLE, CHART = one_of("table", TABLES), one_of("chart", CHARTS)


def table_page(visit: Visit, table: str) -> HttpResponse:
    declared = TABLES[table]
    page = PageBuilder(visit := visit.taking(*declared.takes, *PAGING), tab_of(visit.build, declared))
    charts = [
        Link(
            chart.description,
            address(visit.build, "chart", chart.name, values=own_values(visit.values, declared.parameters)),
        )
        for chart in CHARTS.values()
        if chart.table is declared
    ]
    listing = _own_listing(page, declared)
    filters = page.filters(declared.parameters, Only) if declared.is_in(visit.build) else None
    kin = switches(visit.build, declared, visit.values)
    title = title_of(declared) if kin else listing.title
    return page.render("dataset/table.html", title, listing=listing, filters=filters, charts=charts, switches=kin)


def _own_listing(page: PageBuilder, table: AnyTable) -> Listing | Absent:
    """No other page takes `only`, which its charts and findings would not follow."""
    visit = page.visit
    try:
        selection = page.select(table, sort=visit.values.get("sort", ""))
        return make_listing(visit, selection, _TABLE_ROWS, paged=True, kept=KeptRows(visit, selection))
    except NotInDataError as error:
        return Absent(table.title, str(error))


def chart_page(visit: Visit, chart: str) -> HttpResponse:
    declared = CHARTS[chart]
    page = PageBuilder(visit.taking(*declared.takes, *PAGING), tab_of(visit.build, declared.table))
    figure, listing = page.figure(declared), page.listing(declared.table, 25, paged=True)
    return page.render(
        "dataset/chart.html",
        listing.title,
        figure=figure,
        listing=listing,
        filters=page.filters(declared.parameters, Titling) if declared.table.is_in(visit.build) else None,
    )


urlpatterns = [
    re_path(rf"^tables/{TABLE}/$", dataset_view(table_page), name="table"),
    re_path(rf"^{CHART}/$", dataset_view(chart_page), name="chart"),
]
