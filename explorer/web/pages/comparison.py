from collections.abc import Callable
from contextlib import suppress

from django.http import HttpResponse

from explorer.web.page import PageBuilder
from explorer.web.routes import page_route
from explorer.web.visits import Visit
from studies.comparison import charts as comparison
from studies.comparison import findings
from studies.comparison.basis import Comparing, TwoBuilds, two_builds
from studies.comparison.differences import differences
from studies.comparison.tables import LIBRARY_COMPARISON, PAIR_COMPARISON
from studies.index.errors import NotInDataError
from studies.index.versions import visible_datasets
from studies.tables.declaration import Table

_SHARES = ["share", "other_share", "change"]


def compare(visit: Visit) -> HttpResponse:
    visit = visit.taking(Comparing if visit.request.GET.get("other") else "other")
    page, index = PageBuilder(visit, "compare"), visit.index
    context: dict[str, object] = {
        "others": visible_datasets(index.sees_private).exclude(pk=index.dataset.pk),
        "other": visit.values.get("other"),
    }
    if visit.values.get("other") and index.build:
        second = two_builds(index, Comparing.read(visit.values, index)).second
        context |= {
            "differences": differences(index, second) if second.build else [],
            "pair_finding": _finding(page, PAIR_COMPARISON, findings.pairs_headline),
            "library_finding": _finding(page, LIBRARY_COMPARISON, findings.libraries_headline),
            "pair_chart": page.figure(comparison.PAIRS),
            "pairs": page.listing(PAIR_COMPARISON, 15, only=["source", "target", *_SHARES]),
            "library_chart": page.figure(comparison.LIBRARIES),
            "libraries": page.listing(LIBRARY_COMPARISON, 15, only=["library", *_SHARES]),
        }
    return page.render("comparison/compare.html", "Compare", **context)


def _finding(
    page: PageBuilder, table: Table[Comparing, TwoBuilds], headline: Callable[[findings.Comparison], str]
) -> str:
    with suppress(NotInDataError):  # its chart says why
        return headline(page.select(table))
    return ""


urlpatterns = [
    page_route("compare/", compare, "compare"),
]
