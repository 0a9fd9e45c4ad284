"""The page that every table and every chart gets."""

from collections.abc import Iterable

from django.http import HttpResponse
from django.urls import re_path

from studies.pages.addresses import address, own_values
from studies.pages.listing import Link
from studies.pages.page import PAGING, PageBuilder
from studies.pages.visits import Visit, dataset_view
from studies.registry import CHARTS, TABLES

_TABLE_ROWS = 50


def one_of(group: str, names: Iterable[str]) -> str:
    return f"(?P<{group}>{'|'.join(names)})"


TABLE, CHART = one_of("table", TABLES), one_of("chart", CHARTS)


def table_page(visit: Visit, table: str) -> HttpResponse:
    declared = TABLES[table]
    page = PageBuilder(visit := visit.taking(declared.parameters, *PAGING), "")
    charts = [
        Link(
            chart.description,
            address(visit.build, "chart", chart.name, values=own_values(visit.values, declared.parameters)),
        )
        for chart in CHARTS.values()
        if chart.table is declared
    ]
    listing = page.listing(declared, _TABLE_ROWS, paged=True)
    filters = page.filters(declared.parameters) if declared.is_in(visit.build) else None
    return page.render("dataset/table.html", declared.title, listing=listing, filters=filters, charts=charts)


def chart_page(visit: Visit, chart: str) -> HttpResponse:
    declared = CHARTS[chart]
    page = PageBuilder(visit.taking(declared.parameters, *PAGING), "")
    return page.render(
        "dataset/chart.html",
        declared.table.title,
        figure=page.figure(declared),
        listing=page.listing(declared.table, 25, paged=True),
        filters=page.filters(declared.parameters) if declared.table.is_in(visit.build) else None,
    )


urlpatterns = [
    re_path(rf"^tables/{TABLE}/$", dataset_view(table_page), name="table"),
    re_path(rf"^{CHART}/$", dataset_view(chart_page), name="chart"),
]
