"""A dataset's overview, and the pages that any table or chart gets."""

from django.http import HttpResponse

from explorer.web.addresses import address, own_values
from explorer.web.door import Visit
from explorer.web.listing import Link
from explorer.web.page import PAGING, Page
from ingest.progress import measure_progress
from studies.comparison import charts as comparison
from studies.comparison.differences import differences
from studies.comparison.tables import LIBRARY_COMPARISON, PAIR_COMPARISON, Comparing
from studies.crawl.tables import SHARDS
from studies.index.manifest import Need
from studies.index.schedule import is_awaiting_index
from studies.index.versions import Index, visible_datasets
from studies.languages import findings as language_findings
from studies.languages.charts import CHORD
from studies.languages.tables import LANGUAGE_PAIRS
from studies.registry import CHARTS, STUDIES, TABLES
from studies.scripts import findings as script_findings

_TABLE_ROWS = 50
_MOST_SHARDS_LISTED = 5000  # sorting more is too slow for a page that polls; their table still has them


def overview(visit: Visit) -> HttpResponse:
    index = visit.index
    page = Page(visit, "dataset")
    progress = None if index.pinned else measure_progress(index.dataset)
    context: dict[str, object] = {
        "progress": progress,
        "latest_build": None if index.pinned else index.dataset.builds.order_by("pk").last(),
        "is_awaiting_index": not index.pinned and is_awaiting_index(index.dataset),
        "shards": None if progress and progress.total > _MOST_SHARDS_LISTED else page.listing(SHARDS),
    }
    if index.build:
        context |= {
            "manifest": index.manifest,
            "skipped": sorted(index.manifest.skipped.items(), key=lambda entry: (-entry[1], entry[0])),
            "records": index.facts.get("pages", 0) + sum(index.manifest.skipped.values()),
            "versions": index.dataset.builds.exclude(number=None).order_by("-number")[:20],
            "tables": _tables(index),
        }
    if LANGUAGE_PAIRS.is_in(index):
        filters = language_findings.opening_filters(index)
        context["language_finding"] = language_findings.headline(page.select(LANGUAGE_PAIRS, **filters))
        context["chord"] = page.figure(CHORD, **filters)
    elif index.has(Need.LANGUAGES):
        context["language_finding"] = "Languages are not in this version."
    if index.has(Need.PAGES):
        context["script_finding"] = script_findings.headline(index)
    return page.render("dataset/overview.html", index.dataset.name, **context)


def _tables(index: Index) -> dict[str, list[Link]]:
    groups = {
        study.title: [
            Link(table.title, address(index, "table", table.name))
            for table in study.tables
            if table.is_in(index) and not issubclass(table.parameters, Comparing)
        ]
        for study in STUDIES
    }
    return {group: links for group, links in groups.items() if links}


def table_page(visit: Visit, table: str) -> HttpResponse:
    declared = TABLES[table]
    page = Page(visit := visit.taking(declared.parameters, *PAGING), "")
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
    page = Page(visit.taking(declared.parameters, *PAGING), "")
    return page.render(
        "dataset/chart.html",
        declared.table.title,
        figure=page.figure(declared),
        listing=page.listing(declared.table, 25, paged=True),
        filters=page.filters(declared.parameters) if declared.table.is_in(visit.index) else None,
    )


def compare(visit: Visit) -> HttpResponse:
    visit = visit.taking(Comparing if visit.request.GET.get("other") else "other")
    page, index = Page(visit, "compare"), visit.index
    context: dict[str, object] = {
        "others": visible_datasets(index.sees_private).exclude(pk=index.dataset.pk),
        "other": visit.values.get("other"),
    }
    if visit.values.get("other") and index.build:
        comparing = Comparing(visit.values, index)
        comparing.validate()
        context |= {
            "differences": differences(index, comparing.second) if comparing.second.build else [],
            "pair_chart": page.figure(comparison.PAIRS),
            "pairs": page.listing(PAIR_COMPARISON, 15, only=["source", "target", "share", "other_share", "change"]),
            "library_chart": page.figure(comparison.LIBRARIES),
            "libraries": page.listing(LIBRARY_COMPARISON, 15, only=["library", "share", "other_share", "change"]),
        }
    return page.render("dataset/compare.html", "Compare", **context)
