"""The one search: from a language, a library, a domain, a suffix or a dataset to the page that answers best."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from typing import NamedTuple, cast
from urllib.parse import urlencode

from django.core.cache import cache as memory
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.functional import SimpleLazyObject
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from explorer.web.candidates import MOST_ASKED, candidates, passing_over
from explorer.web.home import named_like
from explorer.web.offers import ways_to_data
from ingest.errors import InputError
from ingest.models import Dataset
from studies.builds.errors import explaining_outage
from studies.pages.arguments import whole_number
from studies.pages.declaration import all_pages
from studies.pages.rows import Link
from studies.pages.searching import Sought
from studies.pages.visits import SEARCHED, is_staff, untracked
from studies.tables.fields import has_controls
from studies.versions.access import InstalledBuild

MOST_CHARACTERS = 300

_HANDFUL = 4  # of sites
_MOST_NAMED = 12  # datasets by their names, and suggestions
_MOST_BESIDE = 5  # other answers, on the page that a search led to


class Hit(NamedTuple):
    """One dataset's page on the thing."""

    name: str
    title: str  # of the dataset
    is_synthetic: bool
    is_public: bool
    is_a_part: bool  # its pages were chosen, as a slice's are
    url: str
    evidence: str
    sites: int | None

    @property
    def strength(self) -> tuple[bool, int, int, bool]:
        """Real data wins, and then the most sites. Published counts have none, and beat only a handful."""
        standing = 1 if self.sites is None else 2 if self.sites > _HANDFUL else 0
        return not self.is_synthetic, standing, self.sites or 0, not self.is_a_part


@dataclass(frozen=True)
class Meaning:
    """One thing that the text may stand for."""

    sought: Sought
    key: str
    hits: Sequence[Hit]  # the best first

    @property
    def name(self) -> str:
        return self.hits[0].name if self.hits else self.sought.name(self.key)

    @property
    def is_known(self) -> bool:
        """New data could have it."""
        return not self.sought.known or self.key in self.sought.known()

    @property
    def has_real_answer(self) -> bool:
        return any(not hit.is_synthetic for hit in self.hits)

    def is_named(self, text: str) -> bool:
        return self.name.casefold() == text.casefold()


@require_safe
@cache_control(private=True, no_cache=True)
def search(request: HttpRequest) -> HttpResponse:
    staff, values = bool(is_staff(request)), untracked(request)
    text, page = _typed(values.get("q", "")), whole_number(values, "page", 10_000) or 1
    builds, total = candidates(staff, (page - 1) * MOST_ASKED)
    meanings = _meanings(text, builds)
    named = named_like(text, staff) if text else Dataset.objects.none()
    if page == 1 and not values.get("all"):
        has_real_data = any(not build.dataset.synthetic for build in builds)
        best, dataset = _best_page(text, meanings, has_real_data), _dataset_meant(text, named, meanings)
        if url := (best or dataset) if meanings and meanings[0].is_named(text) else (dataset or best):
            return redirect(_marked(url, text))
    ways = ways_to_data(request)
    context = {
        "q": text,
        "searched": text,
        "meanings": [
            (one, one.is_known and not one.has_real_answer and ways.finding(one.sought.noun, one.key))
            for one in meanings
            if one.hits or one is meanings[0]
        ],
        "datasets": list(named[:_MOST_NAMED]),
        "has_more_datasets": named[_MOST_NAMED:].exists(),
        "near": [] if meanings or not text else _near(text),
        "unasked": max(0, total - page * MOST_ASKED) if meanings else 0,
        "is_all_asked": page == 1 and total <= MOST_ASKED,
        "next_page": page + 1,
        "ignored": {name: value for name, value in values.items() if name not in ("q", "all", "page")},
    }
    return render(request, "search.html", context)


@require_safe
@cache_control(private=True, no_cache=True)
def suggestions(request: HttpRequest) -> JsonResponse:
    """Names that start with the text come first."""
    if not (text := _typed(request.GET.get("q", "")).casefold()):
        return JsonResponse({"names": []})
    datasets = [one.about.title or one.name for one in named_like(text, bool(is_staff(request)))[:_MOST_NAMED]]
    names = dict.fromkeys(name for name in (*datasets, *_known_names()) if text in name.casefold())
    in_order = sorted(names, key=lambda name: (not name.casefold().startswith(text), len(name)))
    return JsonResponse({"names": in_order[:_MOST_NAMED]})


def other_answers(request: HttpRequest) -> dict[str, object]:
    """For every template: on the page that a search led to, what else it found."""
    text = request.GET.get(SEARCHED, "")
    if not text or len(text) > MOST_CHARACTERS or has_controls(text):
        return {}

    def others() -> list[Link]:
        staff, hits = bool(is_staff(request)), []
        with suppress(InputError), explaining_outage():  # the page may be the one that reports this very fault
            hits = [hit for meaning in _meanings(text, candidates(staff)[0]) for hit in meaning.hits]
        links = [Link(f"{hit.name} in {hit.title}", hit.url, hit.evidence) for hit in hits[:_MOST_BESIDE]]
        for dataset in named_like(text, staff)[:2]:
            links.append(Link(f"The dataset {dataset.about.title or dataset}", reverse("dataset", args=[dataset.name])))
        return [link for link in links if _marked(link.url, text) != request.get_full_path()]

    return {"searched": text, "other_answers": SimpleLazyObject(others)}


def _typed(text: str) -> str:
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"A search takes at most {MOST_CHARACTERS} characters.")
    if has_controls(text := " ".join(text.split())):
        raise InputError("A search cannot hold control characters.")
    return text


def _dataset_meant(text: str, named: QuerySet[Dataset], meanings: Sequence[Meaning]) -> str:
    """A part of its name will do, unless the text means something else too."""
    exact = named.filter(Q(name__iexact=text) | Q(own_words__title__iexact=text))
    for datasets in (exact, *[named] * (not meanings)):
        if len(names := list(datasets.values_list("name", flat=True)[:2])) == 1:
            return reverse("dataset", args=names)
    return ""


def _best_page(text: str, meanings: Sequence[Meaning], has_real_data: bool) -> str:
    """What was named must not give way to a far-fetched reading, nor real data's silence to the demo."""
    for meaning in meanings:
        if meaning.has_real_answer or (meaning.hits and not has_real_data):
            return meaning.hits[0].url
        if meaning.is_named(text):
            break
    return ""


def _marked(url: str, text: str) -> str:
    return f"{url}{'&' if '?' in url else '?'}{urlencode({SEARCHED: text})}"


def _meanings(text: str, builds: Sequence[InstalledBuild]) -> list[Meaning]:
    """The likeliest first: Lit is a library before it is the code of Lithuanian."""
    keys = {sought: key for sought in _all_sought() if text and (key := sought.read(text))}
    meanings = (Meaning(sought, key, _hits(sought, key, builds)) for sought, key in keys.items())
    # Any word could be a library, and most of three letters are some language's code.
    likely = (one for one in meanings if one.hits or one.is_known or (one.is_named(text) and one.name != one.key))
    return sorted(likely, key=lambda one: (not one.is_named(text), one.sought.place))


def _hits(sought: Sought, key: str, builds: Sequence[InstalledBuild]) -> list[Hit]:
    """They are remembered, since the page that a search leads to asks again."""

    def find() -> list[Hit]:
        best: dict[str, Hit] = {}  # two studies may share a page
        hits = (hit for build in builds for hit in _hits_in(build, sought, key))
        for hit in sorted(hits, key=lambda one: one.strength, reverse=True):
            best.setdefault(hit.url, hit)
        return list(best.values())

    asked = (sought.noun, key, [(one.name, one.folder, one.title, one.is_public) for one in builds])
    return cast("list[Hit]", memory.get_or_set(f"hits-{hashlib.sha256(repr(asked).encode()).hexdigest()}", find))


def _hits_in(build: InstalledBuild, sought: Sought, key: str) -> Iterator[Hit]:
    for find in (pages.finders[sought] for pages in all_pages() if sought in pages.finders):
        found = None
        with passing_over(build):
            found = find(build, key)
        if found:
            dataset = build.title, build.dataset.synthetic, build.is_public, bool(build.manifest.choices)
            yield Hit(found.name or sought.name(key), *dataset, found.url, found.evidence, found.sites)


def _near(text: str) -> list[str]:
    spelling = {name.casefold(): name for name in _known_names()}
    containing = sorted((name for name in spelling if text.casefold() in name), key=len)
    return [
        spelling[name]
        for name in dict.fromkeys([*get_close_matches(text.casefold(), spelling, 3, 0.75), *containing[:5]])
    ]


@cache
def _all_sought() -> list[Sought]:
    return list(dict.fromkeys(sought for pages in all_pages() for sought in pages.finders))


@cache
def _known_names() -> list[str]:
    return [sought.name(key) for sought in _all_sought() if sought.known for key in sorted(sought.known())]
