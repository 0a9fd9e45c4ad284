"""The home page, which opens on questions, and the list of all datasets."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from django.core.paginator import Paginator
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from explorer import demo
from explorer.fleet.work import trend_address
from explorer.web.candidates import candidates, is_readable, opened, passing_over
from explorer.web.offers import Ways, ways_to_data
from ingest.kinds.crawl_series import series_name
from ingest.kinds.offers import Question
from ingest.models import Dataset
from studies.pages.arguments import whole_number
from studies.pages.declaration import Card, all_pages
from studies.pages.page import ShownCard, show_card
from studies.pages.visits import Visit, is_staff, untracked
from studies.tables.description import describe_contents
from studies.versions.access import InstalledBuild, visible_datasets

ON_HOME_PAGE = 9
ON_EACH_PAGE = 24

_ALWAYS_ASKED = (Question.LINKS, Question.SHARING, Question.GROWTH, Question.SCRIPTS)
_EXAMPLES = ("German", "jQuery", "wikipedia.org", ".fr")  # of a search
_MOST_FOLDED = 60  # of the newest datasets, among which the home page finds its own


class Entry(NamedTuple):
    """A dataset, or the newest of a series."""

    opened: InstalledBuild
    contents: str  # empty if it has no figures
    series: str = ""
    others: Sequence[Dataset] = ()  # of its series, the latest first

    @property
    def trend(self) -> str:
        return trend_address([*reversed(self.others), self.opened.dataset])


class Answer(NamedTuple):
    question: Question
    card: ShownCard | None
    ways: Ways


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    staff, ways = bool(is_staff(request)), ways_to_data(request)
    visible, builds = visible_datasets(staff), candidates(staff)[0]
    if has_real_data := any(not build.dataset.synthetic for build in builds):
        builds = [build for build in builds if not build.dataset.synthetic]
    # The demo comes before its earlier years, and the whole web before a chosen part.
    builds.sort(key=lambda build: (build.name != demo.NAME, bool(build.manifest.choices)))
    entries = _entries(_folded(visible.filter(synthetic=False) if has_real_data else visible), staff)
    cards = {question: _best_card(request, builds, question) for question in Question}
    answers = [Answer(one, card, ways.answering(one)) for one, card in cards.items() if card or one in _ALWAYS_ASKED]
    listed, total = sum(1 + len(entry.others) for entry in entries), visible.count()
    context = {
        "answers": sorted(answers, key=lambda answer: not (answer.card and answer.card.figure)),
        "entries": sorted(entries, key=lambda entry: entry.opened.title.casefold()),
        "total": total if total > listed else None,
        "ways": ways,
        "examples": _EXAMPLES,
        "has_real_data": has_real_data,
        "ignored": untracked(request),
        "is_filling": any(entry.opened.dataset.synthetic and not entry.opened.exists for entry in entries),
        "preview": next((answer.card.figure for answer in answers if answer.card), None),
    }
    return render(request, "home.html", context)


@require_safe
def all_datasets(request: HttpRequest) -> HttpResponse:
    staff, values = bool(is_staff(request)), untracked(request)
    text = values.get("q", "").replace("\0", "").strip()[:100]
    page = Paginator(named_like(text, staff), ON_EACH_PAGE).get_page(whole_number(values, "page"))
    ignored = {name: value for name, value in values.items() if name not in ("q", "page")}
    entries = _entries(([dataset] for dataset in page), staff)
    return render(request, "datasets.html", {"entries": entries, "page": page, "q": text, "ignored": ignored})


def named_like(text: str, staff: bool) -> QuerySet[Dataset]:
    return visible_datasets(staff).filter(Q(name__icontains=text) | Q(own_words__title__icontains=text))


def _folded(datasets: QuerySet[Dataset]) -> list[list[Dataset]]:
    """The newest few. Those of a series go together, with the latest crawl first."""
    by_series: dict[str | int, list[Dataset]] = {}
    for dataset in datasets.order_by("-pk")[:_MOST_FOLDED]:
        by_series.setdefault(_series_of(dataset) or dataset.pk, []).append(dataset)
    return [
        sorted(members, key=lambda one: (one.name == demo.NAME, one.name), reverse=True)
        for members in by_series.values()
    ][:ON_HOME_PAGE]


def _series_of(dataset: Dataset) -> str:
    """Empty if its name is not that of a series' member."""
    if dataset.synthetic and dataset.name in demo.NAMES:
        return demo.NAME
    return series if (series := series_name(dataset)) != dataset.name else ""


def _entries(groups: Iterable[Sequence[Dataset]], staff: bool) -> list[Entry]:
    return [
        Entry(build, describe_contents(build) if is_readable(build) else "", _series_of(first), others)
        for first, *others in groups
        for build in opened([first], staff)
    ]


def _best_card(request: HttpRequest, builds: Iterable[InstalledBuild], question: Question) -> ShownCard | None:
    """That of the first with enough for a chart, or else of the first with any answer."""
    makers = [pages.answers[question] for pages in all_pages() if question in pages.answers]
    thin: list[tuple[InstalledBuild, Card]] = []
    for build, make in ((build, make) for build in builds for make in makers):
        with passing_over(build):
            if (card := make(build)) and not card.is_thin:
                return show_card(Visit(request, build, {}), card)
            thin += [(build, card)] if card else []
    for build, card in thin:
        with passing_over(build):
            return show_card(Visit(request, build, {}), card)
    return None
