from contextlib import suppress
from functools import partial

from django.conf import settings
from django.contrib.admin.views.decorators import staff_member_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from explorer import demo
from explorer.rights import NotAllowedError, check_may_write, may_write
from explorer.web.addresses import address
from explorer.web.page import PageBuilder
from explorer.web.visits import Visit, as_page, is_staff, untracked
from ingest.imports.pairs import import_pairs
from ingest.models import Dataset
from ingest.sources.source import Source
from studies.crawl.description import describe_contents
from studies.index.errors import NotInDataError
from studies.index.versions import Index, open_index, visible_datasets
from studies.languages import findings, paper
from studies.languages.charts import CHORD
from studies.languages.tables import LANGUAGE_PAIRS

BABEL = "babel-2012"

_PATIENCE_SECONDS = 10


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    staff = bool(is_staff(request))
    indexes = [open_index(dataset.name, sees_private=staff) for dataset in visible_datasets(staff)]
    readable = [index for index in indexes if _is_readable(index)]
    has_babel = any(map(paper.is_the_papers, readable)) or any(index.dataset.name == BABEL for index in indexes)
    context: dict[str, object] = {
        "datasets": [(index, describe_contents(index) if index in readable else "") for index in indexes],
        "offers_babel": staff and may_write(request, None) and not has_babel,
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


@require_POST
@staff_member_required
def import_babel(request: HttpRequest) -> HttpResponse:
    guard = partial(check_may_write, request)
    try:
        guard(Dataset.objects.filter(name=BABEL).first())  # before the download, as well as under the lock
        import_pairs(BABEL, Source(settings.ATLAS_BABEL_URL), public=True, patience=_PATIENCE_SECONDS, guard=guard)
    except NotAllowedError as error:
        return as_page(request, str(error), 403)
    return redirect("languages", BABEL)
