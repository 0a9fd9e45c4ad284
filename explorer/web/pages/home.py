from contextlib import suppress

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from explorer import demo
from explorer.web.addresses import address
from explorer.web.page import PageBuilder
from explorer.web.visits import Visit, is_staff, untracked
from explorer.web.ways import offers
from studies.crawl.description import describe_contents
from studies.index.errors import NotInDataError
from studies.index.versions import Index, open_index, visible_datasets
from studies.languages import findings, paper
from studies.languages.charts import CHORD
from studies.languages.tables import LANGUAGE_PAIRS


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    staff = bool(is_staff(request))
    indexes = [open_index(dataset.name, sees_private=staff) for dataset in visible_datasets(staff)]
    readable = [index for index in indexes if _is_readable(index)]
    context: dict[str, object] = {
        "datasets": [(index, describe_contents(index) if index in readable else "") for index in indexes],
        "offers": offers(request),
        "ignored": untracked(request),
        "is_filling": any(index.dataset.synthetic and index.build is None for index in indexes),
    }
    if shown := _showcase(readable):
        # The paper's table has thousands of tiny pairs, and opens best as the paper showed it.
        values = (
            paper.MATRIX_FILTERS | paper.CHORD_OPTIONS
            if paper.is_the_papers(shown)
            else findings.opening_filters(shown)
        )
        page = PageBuilder(Visit(request, shown, values), "languages")
        figure = page.figure(CHORD)
        context |= {
            "figure": figure,
            "preview": figure,
            "dataset": shown.dataset,
            "explore_url": address(shown, "languages", values=values),
            "finding": findings.headline(page.select(LANGUAGE_PAIRS)),
        }
    return render(request, "home.html", context)


def _is_readable(index: Index) -> bool:
    with suppress(NotInDataError):
        return bool(index.manifest)
    return False


def _showcase(indexes: list[Index]) -> Index | None:
    """Real data if there is enough of it, the newest first."""
    candidates = [index for index in indexes if LANGUAGE_PAIRS.is_in(index) and not index.products.lost_files()]
    candidates.sort(key=lambda index: (index.dataset.synthetic, index.dataset.name != demo.NAME, -index.dataset.pk))
    return next((index for index in candidates if not findings.is_too_small(index)), next(iter(candidates), None))
