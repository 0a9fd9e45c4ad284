"""What a study gives the site. It declares this as `PAGES`, in its `pages`, which may show any study's tables."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import IO, NamedTuple

from django.http import HttpResponseBase
from django.urls import URLPattern

from ingest.kinds.offers import Question
from studies.builds.needs import Need
from studies.builds.reader import OpenBuild
from studies.charts.declaration import AnyChart
from studies.folders import declared
from studies.pages.chapters import WriteChapter
from studies.pages.searching import Find, Sought
from studies.tables.declaration import AnyTable
from studies.tables.selection import Selection


class Card(NamedTuple):
    """A finding, for a dataset's overview or the home page."""

    title: str
    finding: str
    route: str  # of the page that it leads to
    chart: AnyChart | None = None
    values: Mapping[str, str] = {}  # of the chart and that page
    is_thin: bool = False  # the home page would rather show another dataset's


# It gives None, or raises `NotInDataError`, if the build has nothing to say.
MakeCard = Callable[[OpenBuild], Card | None]


class Tab(NamedTuple):
    label: str
    route: str
    need: Need | None = None
    has_chart: Callable[[OpenBuild], object] = lambda build: False  # the admin leads on to the first that has
    is_wanted: Callable[[OpenBuild], bool] = lambda build: False  # unless the dataset was plainly made for this one


class StandIn(NamedTuple):
    """It answers for another study's page, in a build that meets its need."""

    route: str
    need: Need
    view: Callable[..., HttpResponseBase]


class Suggestions(NamedTuple):
    """The names that a field suggests. By default, those in the first column of a table that takes `q`."""

    table: AnyTable
    names: Callable[[Selection], Iterable[str]] = lambda found: first_names(found)


class Download(NamedTuple):
    """A file of a whole build. `write` runs in another process."""

    file_name: str
    route: str
    media_type: str
    write: Callable[[OpenBuild, IO[bytes]], object]
    need: Need | None = None


class Glossary(NamedTuple):
    """A study's part of the methods page."""

    label: str
    anchor: str
    template: str
    context: Mapping[str, object] = {}


class Family(NamedTuple):
    """Tables that readers see as one, with switches."""

    title: str
    members: Mapping[tuple[str, ...], AnyTable]  # by the position of each switch


# From a build, the values of the page that links, and what identifies a `Subject`, to its address, if it has one.
Target = Callable[..., str | None]


@dataclass(frozen=True)
class Pages:
    routes: Sequence[URLPattern]
    tabs: Sequence[Tab] = ()
    cards: Sequence[MakeCard] = ()  # of a dataset's overview
    answers: Mapping[Question, MakeCard] = field(default_factory=dict)  # on the home page
    finders: Mapping[Sought, Find] = field(default_factory=dict)  # for the search
    tables: Mapping[str, Sequence[AnyTable]] = field(default_factory=dict)  # by route, those not listed under its tab
    families: Sequence[Family] = ()
    stand_ins: Sequence[StandIn] = ()
    targets: Mapping[str, Target] = field(default_factory=dict)  # by the kind of subject
    suggestions: Mapping[str, Suggestions] = field(default_factory=dict)  # by a field's `names`
    downloads: Sequence[Download] = ()
    glossary: Glossary | None = None
    chapters: Sequence[WriteChapter] = ()  # of the report
    # Patterns for robots.txt, below /d/NAME/. No address with parameters is crawled unless it is named here.
    not_for_robots: Sequence[str] = ()
    for_robots: Sequence[str] = ()


def all_pages() -> list[Pages]:
    return declared("pages")


def all_tabs() -> list[Tab]:
    return [tab for pages in all_pages() for tab in pages.tabs]


def first_names(found: Selection) -> list[str]:
    """More than are suggested, so that a study may leave some out."""
    return [row[found.table.columns[0].name] for row in found.rows(24)]
