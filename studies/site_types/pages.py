from collections.abc import Mapping
from functools import partial

from django.http import HttpResponse

from ingest.formats.type_names import UNKNOWN
from studies.builds.needs import HAS_PAGES
from studies.builds.reader import OpenBuild
from studies.graph.by_type import DEGREES_BY_TYPE, TYPE_DEGREES
from studies.pages.addresses import address
from studies.pages.chapters import Chapter, Exhibit
from studies.pages.declaration import Card, Pages, Tab
from studies.pages.page import PAGING, PageBuilder, page_route
from studies.pages.visits import Visit
from studies.scripts.tables.by_type import LIBRARIES_BY_TYPE, TYPE_LIBRARIES, LibraryFilters
from studies.site_types import charts, findings, tables
from studies.site_types.tables import HAS_OTHER_TYPES
from studies.tables.selection import Selection

_TITLE = "What kinds of site there are"
_TYPING = (
    "Government and education sites are known by the end of their name. A small model reads the other pages' markup, "
    "and a host gets a type, such as shop or forum, if most of its pages agree."
)


def study(visit: Visit) -> HttpResponse:
    visit.build.require(HAS_PAGES)
    page = PageBuilder(visit.taking("type", *PAGING), "types")
    page.select(tables.TYPES)  # so that a build without types says so once, and not in every panel
    return page.render(
        "site_types/study.html",
        _TITLE,
        finding=findings.headline(visit.build),
        hosts=visit.build.has(HAS_OTHER_TYPES) and page.figure(charts.HOSTS),
        types=page.listing(tables.TYPES, columns=["type", "hosts", "pages", "linked_hosts"]),
        degree_chart=page.figure(DEGREES_BY_TYPE),
        degrees=page.listing(TYPE_DEGREES, columns=["type", "domains", "median_out_degree", "median_in_degree"]),
        library_chart=page.figure(LIBRARIES_BY_TYPE, type=""),
        filters=page.filters(LibraryFilters, fields=["type"]),
        libraries=page.listing(TYPE_LIBRARIES, 15, paged=True, columns=["type", "library", "hosts", "host_share"]),
    )


def _chapter(build: OpenBuild) -> Chapter | None:
    build.require(HAS_OTHER_TYPES)
    if not any(row["hosts"] for row in Selection(tables.TYPES, build, {}).rows() if row["type"] != UNKNOWN):
        return None
    return Chapter(
        _TITLE,
        findings.headline(build),
        [_TYPING],
        [
            Exhibit(charts.HOSTS, ["type", "hosts", "host_share", "pages", "linked_hosts"]),
            Exhibit(LIBRARIES_BY_TYPE, ["type", "library", "hosts", "host_share"], {"sort": "-hosts"}),
        ],
    )


def _rows_of_type(table: str, build: OpenBuild, _: Mapping[str, str], name: str) -> str:
    return address(build, "table", table, values={"type": name, "sort": "-pages"})


PAGES = Pages(
    [page_route("types/", study, "types")],
    [Tab("Site types", "types", HAS_PAGES)],
    cards=[lambda build: Card(_TITLE, findings.headline(build), "types") if build.has(HAS_PAGES) else None],
    targets={f"{table}-of-type": partial(_rows_of_type, table) for table in ("hosts", "domains")},
    chapters=[_chapter],
)
