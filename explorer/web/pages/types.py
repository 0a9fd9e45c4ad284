from django.http import HttpResponse

from explorer.web.page import PAGING, PageBuilder
from explorer.web.routes import page_route
from explorer.web.visits import Visit
from studies.builds.needs import HAS_PAGES
from studies.site_types import charts, findings, tables
from studies.site_types.tables import HAS_OTHER_TYPES


def study(visit: Visit) -> HttpResponse:
    visit.build.require(HAS_PAGES)
    page = PageBuilder(visit.taking("type", *PAGING), "types")
    page.select(tables.TYPES)  # so that a build without types says so once, and not in every panel
    return page.render(
        "types/study.html",
        "What kinds of site there are",
        finding=findings.headline(visit.build),
        hosts=visit.build.has(HAS_OTHER_TYPES) and page.figure(charts.HOSTS),
        types=page.listing(tables.TYPES, only=["type", "hosts", "pages", "linked_hosts"]),
        degree_chart=page.figure(charts.DEGREES),
        degrees=page.listing(tables.DEGREES, only=["type", "domains", "median_out_degree", "median_in_degree"]),
        library_chart=page.figure(charts.LIBRARIES, type=""),
        filters=page.filters(tables.LibraryFilters, only=["type"]),
        libraries=page.listing(tables.LIBRARIES, 15, paged=True, only=["type", "library", "hosts", "host_share"]),
    )


urlpatterns = [page_route("types/", study, "types")]
