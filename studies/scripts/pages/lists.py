"""The top lists, and one library."""

from dataclasses import dataclass

from django.http import HttpResponse

from studies.builds.errors import NotFoundError
from studies.pages.addresses import address, own_values, subject_address
from studies.pages.page import PageBuilder
from studies.pages.visits import Visit
from studies.scripts import charts, findings
from studies.scripts.pages.frame import open_page, render
from studies.scripts.tables import counts, hosts, risk
from studies.scripts.tables.parameters import OneLibrary
from studies.scripts.tables.top_lists import CategoryFilters, CategoryOptions, ListFilters, sites
from studies.tables.fields import choice_field
from studies.tables.parameters import join_list

_DRAWN = [counts.LIBRARIES, hosts.SCRIPT_OWNERS, hosts.SCRIPT_HOSTS]
_LINKED = [
    counts.SCRIPT_FILES,
    counts.SCRIPT_URLS,
    counts.SCRIPT_PROTOCOLS,
    counts.WIDGETS,
    counts.UNRECOGNISED_SCRIPTS,
]


@dataclass(frozen=True)
class _Opening(CategoryOptions):
    """The page opens on domains, since one large site can fill a list by pages. A chart's own URL means pages."""

    by: str = choice_field("Count by", "What the bars count.", [("domains", "Domains"), ("pages", "Pages")])


def what_runs(visit: Visit) -> HttpResponse:
    page = open_page(visit := visit.taking(_Opening))
    options, build = _Opening.read(visit.values, visit.build), visit.build
    shown = [one for one in _DRAWN if one.parameters is CategoryFilters or not options.category]
    figures = [page.figure(one.chart, by=options.by) for one in shown]
    others = {
        one.title: address(
            build, "chart", one.chart.name, values=own_values(visit.values, ListFilters) | {"by": options.by}
        )
        for one in (*_DRAWN, *_LINKED)
        if one not in shown and one.table.is_in(build)
    }
    return render(
        page,
        "scripts",
        "study",
        "What the web runs",
        page.select(counts.LIBRARIES.table).caveats() if counts.LIBRARIES.table.is_in(build) else [],
        figures=figures,
        others=others,
        finding=findings.headline(build, visit.values),
        dependence=findings.describe_dependence(build, visit.values),
        filters=page.filters(_Opening, fields=("category", "language", "suffix", "by", "q")),
    )


def library(visit: Visit) -> HttpResponse:
    page, build = open_page(visit.taking(OneLibrary)), visit.build
    name = page.select(counts.LIBRARY_VERSIONS).parameters.library
    page = PageBuilder(page.visit, "scripts", {"having": join_list([name])})
    libraries = page.select(counts.LIBRARIES.table, q=name)
    if not (row := name and next((row for row in libraries.rows() if row["library"] == name), None)):
        raise NotFoundError(f"No page of {build.name} loads a library named “{name}”.")
    return render(
        page,
        "",
        "library",
        name,
        [*libraries.caveats(), *risk.version_caveats(build)],
        companions=page.figure(charts.LIBRARY_COMPANIONS),
        row=row,
        finding=findings.describe_library(build, row),
        sites_url=subject_address(build, sites(library=name), {}),
        figures=[
            page.figure(chart)
            for chart in charts.BREAKDOWNS
            if chart.table.is_in(build) or chart.table is not counts.LIBRARY_WAYS
        ],
        versions=page.listing(
            counts.LIBRARY_VERSIONS, columns=["version", "domains", "pages", "advisories"], sort="-domains"
        ),
        advisories=risk.ADVISORIES.is_in(build)
        and page.listing(risk.ADVISORIES, columns=["version", "advisory", "severity", "domains", "link"]),
        examples_url=address(build, "library-search", values={**page.fixed, "show": "examples"}),
        search_url=address(build, "library-search", values=page.fixed),
        majors_url=build.holds(["loads"])
        and address(build, "chart", "top-library-versions", values={"library": name, "major": 1}),
    )
