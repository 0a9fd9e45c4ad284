"""The home page, and the list of all datasets. Each opens only a few, however many there are."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from explorer import demo
from explorer.web.offers import offers
from ingest.models import Dataset
from studies.builds.errors import NotFoundError
from studies.builds.reader import readable_manifest
from studies.pages.arguments import whole_number
from studies.pages.declaration import Showcase, all_pages
from studies.pages.visits import is_staff, untracked
from studies.tables.description import describe_contents
from studies.versions.access import InstalledBuild, open_build, visible_builds, visible_datasets

ON_HOME_PAGE = 9
ON_EACH_PAGE = 24


class Card(NamedTuple):
    opened: InstalledBuild
    contents: str  # empty if it has no figures


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    staff = bool(is_staff(request))
    visible = visible_datasets(staff)
    cards = _cards(sorted(visible.order_by("-pk")[:ON_HOME_PAGE], key=str), staff)
    total = visible.count()
    context: dict[str, object] = {
        "cards": cards,
        "total": total if total > ON_HOME_PAGE else None,
        "offers": offers(request),
        "ignored": untracked(request),
        "is_filling": any(build.dataset.synthetic and not build.exists for build, _ in cards),
    }
    try:
        shown = _showcase(request, staff, with_packs=True)
    except Exception:  # a pack's values are not checked. Any other fault comes again.
        shown = _showcase(request, staff, with_packs=False)
    if shown:
        context |= {"shown": shown, "dataset": shown.build.dataset, "figure": shown.figure, "preview": shown.figure}
    return render(request, "home.html", context)


@require_safe
def all_datasets(request: HttpRequest) -> HttpResponse:
    staff, values = bool(is_staff(request)), untracked(request)
    text = values.get("q", "").replace("\0", "").strip()[:100]
    found = visible_datasets(staff).filter(Q(name__icontains=text) | Q(own_words__title__icontains=text))
    page = Paginator(found, ON_EACH_PAGE).get_page(whole_number(values, "page"))
    ignored = {name: value for name, value in values.items() if name not in ("q", "page")}
    return render(request, "datasets.html", {"cards": _cards(page, staff), "page": page, "q": text, "ignored": ignored})


def _cards(datasets: Iterable[Dataset], staff: bool) -> list[Card]:
    return [Card(build, describe_contents(build) if _is_readable(build) else "") for build in _opened(datasets, staff)]


def _opened(datasets: Iterable[Dataset], staff: bool) -> Iterator[InstalledBuild]:
    for dataset in datasets:
        with suppress(NotFoundError):  # deleted this moment
            yield open_build(dataset.name, sees_private=staff)


def _is_readable(build: InstalledBuild) -> bool:
    return build.exists and readable_manifest(build.folder) is not None


def _showcase(request: HttpRequest, staff: bool, *, with_packs: bool) -> Showcase | None:
    for pages in all_pages():
        candidates = (one for one in _candidates(staff) if with_packs or not one.is_from_a_pack)
        if shown := pages.showcase(request, candidates):
            return shown
    return None


def _candidates(staff: bool) -> Iterator[InstalledBuild]:
    """The newest real datasets that have figures, then the demo, and then other made-up ones."""
    built = visible_datasets(staff).filter(Exists(visible_builds(staff).filter(dataset=OuterRef("pk"))))
    kinds = Q(synthetic=False), Q(synthetic=True, name=demo.NAME), Q(synthetic=True)
    in_order = chain.from_iterable(built.filter(kind).order_by("-pk")[:ON_HOME_PAGE] for kind in kinds)
    return filter(_is_readable, _opened(in_order, staff))
