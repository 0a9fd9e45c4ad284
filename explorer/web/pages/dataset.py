"""A dataset's overview, and the pages that any table or chart gets."""

from django.http import HttpResponse
from django.urls import re_path

from explorer.web.addresses import address, own_values
from explorer.web.listing import Link
from explorer.web.page import PAGING, PageBuilder
from explorer.web.routes import CHART, TABLE, page_route
from explorer.web.visits import Visit, dataset_view
from ingest.datasets.progress import measure_progress
from ingest.jobs.model import State
from studies.builds.manifest import Need
from studies.comparison import study as comparison
from studies.crawl.description import describe_dates, describe_repeats, describe_selection, why_no_dates, why_no_pages
from studies.crawl.tables import SELECTION, SHARDS
from studies.languages import findings as language_findings
from studies.languages.charts import CHORD
from studies.languages.suffixes import SUFFIX_PAIRS
from studies.languages.tables import LANGUAGE_PAIRS
from studies.registry import CHARTS, STUDIES, TABLES
from studies.scripts import findings as script_findings
from studies.site_types import findings as type_findings
from studies.tables.intervals import interval_caveats
from studies.versions.access import Index, visible_builds
from studies.versions.schedule import is_awaiting_index

_TABLE_ROWS = 50
_MOST_SHARDS_LISTED = 5000  # sorting more is too slow for a page that polls; their table still has them


def overview(visit: Visit) -> HttpResponse:
    index = visit.index
    page = PageBuilder(visit, "dataset")
    progress = None if index.pinned else measure_progress(index.dataset)
    columns = ["source", "state", "reason"] if index.dataset.is_web_graph else []
    context: dict[str, object] = {
        "progress": progress,
        "latest_build": None if index.pinned else index.dataset.builds.order_by("pk").last(),
        "is_awaiting_index": not index.pinned and is_awaiting_index(index.dataset),
        "is_preparing": not index.pinned and index.dataset.preparation.active().exists(),
        "is_emptied": index.dataset.is_slice
        and index.dataset.slice.state == State.DONE
        and not index.dataset.shards.exists(),
        "shards": None if progress and progress.total > _MOST_SHARDS_LISTED else page.listing(SHARDS, only=columns),
    }
    if index.build:
        builds = visible_builds(index.sees_private).filter(dataset=index.dataset)
        context |= {
            "manifest": index.manifest,
            "skipped": sorted(index.manifest.skipped.items(), key=lambda entry: (-entry[1], entry[0])),
            "records": index.facts.get("pages", 0) + sum(index.manifest.skipped.values()),
            "dates": describe_dates(index) or why_no_dates(index),
            "remarks": list(filter(None, [why_no_pages(index), describe_repeats(index)])),
            "versions": builds.exclude(number=None).order_by("-number")[:20],
            "tables": _tables(index),
            "can_scale": index.has(Need.RANDOM_FILES),
            "selection": describe_selection(index) if SELECTION.is_in(index) else "",
            "interval_caveats": interval_caveats(index, of_links=index.has(Need.LANGUAGES)),
        }
    if LANGUAGE_PAIRS.is_in(index):
        filters = language_findings.opening_filters(index)
        context["language_finding"] = language_findings.headline(page.select(LANGUAGE_PAIRS, **filters))
        context["chord"] = page.figure(CHORD, **filters)
    elif index.has(Need.LANGUAGES):
        context["language_finding"] = "Languages are not in this version."
    elif index.build and index.manifest.provenance.sites:
        context["language_finding"] = (
            "Without a directory, only the chosen hosts have a language, so there are no shares."
        )
    if SUFFIX_PAIRS.is_in(index):
        filters = language_findings.opening_filters(index, SUFFIX_PAIRS)
        context["suffix_finding"] = language_findings.headline(page.select(SUFFIX_PAIRS, **filters))
    if index.has(Need.PAGES):
        context["script_finding"] = script_findings.headline(index)
        context["type_finding"] = type_findings.headline(index)
    return page.render("dataset/overview.html", index.dataset.name, **context)


def _tables(index: Index) -> dict[str, list[Link]]:
    groups = {
        study.title: [
            Link(table.title, address(index, "table", table.name)) for table in study.all_tables if table.is_in(index)
        ]
        for study in STUDIES
        if study is not comparison.STUDY  # its tables are of several datasets
    }
    return {group: links for group, links in groups.items() if links}


def table_page(visit: Visit, table: str) -> HttpResponse:
    declared = TABLES[table]
    page = PageBuilder(visit := visit.taking(declared.parameters, *PAGING), "")
    charts = [
        Link(
            chart.description,
            address(visit.index, "chart", chart.name, values=own_values(visit.values, declared.parameters)),
        )
        for chart in CHARTS.values()
        if chart.table is declared
    ]
    listing = page.listing(declared, _TABLE_ROWS, paged=True)
    filters = page.filters(declared.parameters) if declared.is_in(visit.index) else None
    return page.render("dataset/table.html", declared.title, listing=listing, filters=filters, charts=charts)


def chart_page(visit: Visit, chart: str) -> HttpResponse:
    declared = CHARTS[chart]
    page = PageBuilder(visit.taking(declared.parameters, *PAGING), "")
    return page.render(
        "dataset/chart.html",
        declared.table.title,
        figure=page.figure(declared),
        listing=page.listing(declared.table, 25, paged=True),
        filters=page.filters(declared.parameters) if declared.table.is_in(visit.index) else None,
    )


urlpatterns = [
    page_route("", overview, "dataset"),
    re_path(rf"^tables/{TABLE}/$", dataset_view(table_page), name="table"),
    re_path(rf"^{CHART}/$", dataset_view(chart_page), name="chart"),
]
