from django.http import HttpResponse

from explorer.web.addresses import address
from explorer.web.listing import Link
from explorer.web.page import PAGING, PageBuilder
from explorer.web.routes import page_route
from explorer.web.visits import Visit
from studies.charts.counted import CountOptions
from studies.charts.declaration import Chart
from studies.index.errors import NotFoundError
from studies.index.manifest import Need
from studies.scripts import charts, cooccurrence, findings, tables, trust
from studies.scripts.parameters import Combination, OneLibrary, Pairs, ScriptHost
from studies.scripts.search import matching_pages, unseen_terms
from studies.tables.basis import Basis
from studies.tables.declaration import Row, Table
from studies.tables.filters import Search
from studies.tables.formatting import counted, percent
from studies.tables.intervals import interval_clause
from studies.tables.parameters import join_list, split_list

_PARTS = {
    "scripts": "What runs",
    "library-search": "Libraries together",
    "file-search": "Files together",
    "trust": "Whom pages trust",
}
_WHAT_RUNS = [
    tables.LIBRARIES,
    tables.SCRIPT_FILES,
    tables.SCRIPT_URLS,
    trust.SCRIPT_HOSTS,
    tables.SCRIPT_PROTOCOLS,
    tables.WIDGETS,
    tables.UNRECOGNISED_SCRIPTS,
]


def _render(page: PageBuilder, route: str, template: str, title: str, **context: object) -> HttpResponse:
    index = page.visit.index
    parts = [(label, address(index, name), name == route) for name, label in _PARTS.items()]
    table = tables.LIBRARIES if route in ("scripts", "") else tables.SCRIPT_FILES  # the first has intervals
    caveat = " ".join(table.caveats(Basis(index)))
    return page.render(template, title, parts=parts, caveat=caveat, **context)


def _page(visit: Visit) -> PageBuilder:
    visit.index.require(Need.PAGES)
    return PageBuilder(visit, "scripts")


def study(visit: Visit) -> HttpResponse:
    page = _page(visit.taking(CountOptions))
    figures = [page.figure(one.chart) for one in _WHAT_RUNS]
    return _render(
        page,
        "scripts",
        "scripts/study.html",
        "What the web runs",
        first=figures[0],  # a page's first figure is its Open Graph image
        figures=figures,
        finding=findings.headline(visit.index),
        filters=page.filters(CountOptions),
    )


def library_search(visit: Visit) -> HttpResponse:
    return _search(
        visit, charts.LIBRARY_COMPANIONS, cooccurrence.LIBRARY_EXAMPLES, charts.LIBRARY_MATRIX, tables.LIBRARIES.table
    )


def file_search(visit: Visit) -> HttpResponse:
    return _search(
        visit, charts.FILE_COMPANIONS, cooccurrence.FILE_EXAMPLES, charts.FILE_MATRIX, tables.SCRIPT_FILES.table
    )


def _search(
    visit: Visit,
    companions: Chart[Combination],
    examples: Table[Combination],
    matrix: Chart[Pairs],
    names: Table[Search],
) -> HttpResponse:
    visit, index, route = visit.taking(companions.parameters, "among"), visit.index, companions.table.name
    is_searching = any(split_list(visit.values.get(side, "")) for side in ("having", "lacking"))
    page = _page(visit.taking(*PAGING) if is_searching else visit)
    search = companions.select(index, page.values).parameters
    key = search.items.column

    def narrow(row: Row) -> list[Link]:
        sides = {"having": search.having, "lacking": search.lacking}
        terms = {side: join_list(chosen) for side, chosen in sides.items()}
        return [
            Link(
                word,
                address(index, route, values=terms | {side: join_list([*sides[side], row[key]])}),
                f"{word} {row[key]}",
            )
            for side, word in (("having", "with"), ("lacking", "without"))
        ]

    context: dict[str, object] = {}
    if is_searching:
        pages = matching_pages(index, search)
        share = percent(100 * pages / max(index.facts["pages"], 1))
        context = {
            "companion_chart": page.figure(companions),
            "finding": f"{counted(pages, 'page')} ({share}) {'loads' if pages == 1 else 'load'} {search.in_words()}.",
            "unseen": unseen_terms(index, search),
            "may_be_misspelled": key == "file",  # a library that no rule knows is refused
            "companions": page.listing(
                companions.table,
                15,
                paged=True,
                only=[key, "pages", "share", "lift"],
                title="What else they load",
                actions=narrow,
            ),
            "examples": page.listing(examples, title="Example pages"),
        }
    else:
        context["starters"] = page.listing(
            names, only=[key, "pages", "page_share"], title="Start from one of these", actions=narrow
        )
    # The form leaves out the order, which an emptied search has no use for.
    filters = _page(visit).filters(companions.parameters, matrix.parameters, only=("having", "lacking", "among"))
    completions = address(index, "json", names.name, values={"per_page": 12})
    for field in filters.fields:
        field.field.widget.attrs |= {"data-complete": completions, "data-column": key, "autocomplete": "off"}
    title = f"Which {'libraries' if key == 'library' else 'files'} run together"
    return _render(page, route, "scripts/search.html", title, **context, filters=filters, matrix=page.figure(matrix))


def library(visit: Visit) -> HttpResponse:
    page = _page(visit.taking(OneLibrary))
    name = page.select(tables.LIBRARY_VERSIONS).parameters.library
    page = PageBuilder(page.visit, "scripts", {"having": join_list([name])})
    row = (
        next((row for row in page.select(tables.LIBRARIES.table, q=name).rows() if row["library"] == name), None)
        if name
        else None
    )
    if row is None:
        raise NotFoundError(f"No page of {visit.index.dataset} loads a library named “{name}”.")
    return _render(
        page,
        "",
        "scripts/library.html",
        name,
        companions=page.figure(charts.LIBRARY_COMPANIONS),
        row=row,
        page_interval=interval_clause(row, "page_share"),
        domain_interval=interval_clause(row, "domain_share"),
        figures=[page.figure(chart) for chart in charts.BREAKDOWNS],
        examples=page.listing(cooccurrence.LIBRARY_EXAMPLES, title="Example pages"),
        search_url=address(visit.index, "library-search", values=page.fixed),
    )


def trusted_hosts(visit: Visit) -> HttpResponse:
    visit = visit.taking(ScriptHost)
    page = _page(visit.taking(*PAGING) if visit.values.get("host") else visit)
    exposed = page.select(trust.EXPOSED_DOMAINS)
    host = exposed.parameters.host
    context: dict[str, object] = {}
    if host:
        context = {
            "finding": trust.describe_exposure(exposed),
            "exposed": page.listing(trust.EXPOSED_DOMAINS, 25, paged=True),
        }
    return _render(
        page,
        "trust",
        "scripts/trust.html",
        "Whom pages trust",
        chart=page.figure(trust.SCRIPT_HOSTS.chart, by="domains", q=host),
        filters=_page(visit).filters(ScriptHost),
        hosts=page.listing(
            trust.SCRIPT_HOSTS.table, 15, note=f"Only names with “{host}”." if host else "", q=host, sort="-domains"
        ),
        **context,
    )


urlpatterns = [
    page_route("scripts/", study, "scripts"),
    page_route("scripts/libraries/", library_search, "library-search"),
    page_route("scripts/files/", file_search, "file-search"),
    page_route("scripts/library/", library, "library"),
    page_route("scripts/trust/", trusted_hosts, "trust"),
]
