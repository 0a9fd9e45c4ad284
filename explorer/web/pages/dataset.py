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
from studies.builds.needs import HAS_PAGES
from studies.builds.reader import OpenBuild
from studies.comparison import study as comparison
from studies.crawl.description import describe_dates, describe_repeats, describe_selection, why_no_dates, why_no_pages
from studies.crawl.needs import HAS_LANGUAGES
from studies.crawl.tables import SELECTION, SHARDS
from studies.graph.needs import HAS_RANDOM_FILES
from studies.languages import findings as language_findings
from studies.languages.charts import CHORD
from studies.languages.suffixes import SUFFIX_PAIRS
from studies.languages.tables import LANGUAGE_PAIRS
from studies.registry import CHARTS, STUDIES, TABLES
from studies.scripts import findings as script_findings
from studies.site_types import findings as type_findings
from studies.tables.intervals import interval_caveats
from studies.versions.access import visible_builds
from studies.versions.schedule import is_awaiting_index

_TABLE_ROWS = 50
_MOST_SHARDS_LISTED = 5000  # sorting more is too slow for a page that polls; their table still has them


def overview(visit: Visit) -> HttpResponse:
    build = visit.build
    page = PageBuilder(visit, "dataset")
    progress = None if build.pinned else measure_progress(build.dataset)
    columns = ["source", "state", "reason"] if build.dataset.is_web_graph else []
    context: dict[str, object] = {
        "progress": progress,
        "latest_build": None if build.pinned else build.dataset.builds.order_by("pk").last(),
        "is_awaiting_index": not build.pinned and is_awaiting_index(build.dataset),
        "is_preparing": not build.pinned and build.dataset.preparation.active().exists(),
        "is_emptied": build.dataset.is_slice
        and build.dataset.slice.state == State.DONE
        and not build.dataset.shards.exists(),
        "shards": None if progress and progress.total > _MOST_SHARDS_LISTED else page.listing(SHARDS, only=columns),
    }
    if build.row:
        builds = visible_builds(build.sees_private).filter(dataset=build.dataset)
        context |= {
            "manifest": build.manifest,
            "skipped": sorted(build.manifest.skipped.items(), key=lambda entry: (-entry[1], entry[0])),
            "records": build.facts.get("pages", 0) + sum(build.manifest.skipped.values()),
            "dates": describe_dates(build) or why_no_dates(build),
            "remarks": list(filter(None, [why_no_pages(build), describe_repeats(build)])),
            "versions": builds.exclude(number=None).order_by("-number")[:20],
            "tables": _tables(build),
            "can_scale": build.has(HAS_RANDOM_FILES),
            "selection": describe_selection(build) if SELECTION.is_in(build) else "",
            "interval_caveats": interval_caveats(build, of_links=build.has(HAS_LANGUAGES)),
        }
    if LANGUAGE_PAIRS.is_in(build):
        filters = language_findings.opening_filters(build)
        context["language_finding"] = language_findings.headline(page.select(LANGUAGE_PAIRS, **filters))
        context["chord"] = page.figure(CHORD, **filters)
    elif build.has(HAS_LANGUAGES):
        context["language_finding"] = "Languages are not in this version."
    elif build.row and build.manifest.provenance.sites:
        context["language_finding"] = (
            "Without a directory, only the chosen hosts have a language, so there are no shares."
        )
    if SUFFIX_PAIRS.is_in(build):
        filters = language_findings.opening_filters(build, SUFFIX_PAIRS)
        context["suffix_finding"] = language_findings.headline(page.select(SUFFIX_PAIRS, **filters))
    if build.has(HAS_PAGES):
        context["script_finding"] = script_findings.headline(build)
        context["type_finding"] = type_findings.headline(build)
    return page.render("dataset/overview.html", build.name, **context)


def _tables(build: OpenBuild) -> dict[str, list[Link]]:
    groups = {
        study.title: [
            Link(table.title, address(build, "table", table.name)) for table in study.all_tables if table.is_in(build)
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
    page_route("", overview, "dataset"),
    re_path(rf"^tables/{TABLE}/$", dataset_view(table_page), name="table"),
    re_path(rf"^{CHART}/$", dataset_view(chart_page), name="chart"),
]
