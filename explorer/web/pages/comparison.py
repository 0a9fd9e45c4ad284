from django.http import HttpResponse

from explorer.web.page import PageBuilder
from explorer.web.routes import page_route
from explorer.web.visits import Visit
from studies.comparison import charts as comparison
from studies.comparison.basis import Comparing, two_builds
from studies.comparison.differences import differences
from studies.comparison.tables import LIBRARY_COMPARISON, PAIR_COMPARISON
from studies.index.versions import visible_datasets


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
            "pair_chart": page.figure(comparison.PAIRS),
            "pairs": page.listing(PAIR_COMPARISON, 15, only=["source", "target", "share", "other_share", "change"]),
            "library_chart": page.figure(comparison.LIBRARIES),
            "libraries": page.listing(LIBRARY_COMPARISON, 15, only=["library", "share", "other_share", "change"]),
        }
    return page.render("comparison/compare.html", "Compare", **context)


urlpatterns = [
    page_route("compare/", compare, "compare"),
]
