from dataclasses import replace

from django.http import HttpResponse
from django.utils.translation.trans_real import parse_accept_lang_header

from ingest.formats.language.codes import declared_code
from ingest.kinds.offers import Question
from studies.builds.reader import OpenBuild
from studies.history.lines import HISTORY_CHART, headline, known_languages
from studies.history.tables import DETECTION, HAS_STATISTICS, LANGUAGE_HISTORY, Languages
from studies.pages.addresses import address
from studies.pages.chapters import Chapter, Exhibit
from studies.pages.declaration import Card, Pages, Suggestions, Tab
from studies.pages.page import PAGING, PageBuilder, page_route
from studies.pages.searching import LANGUAGE, Found
from studies.pages.visits import Visit
from studies.tables.fields import Names, typeable_name
from studies.tables.formatting import counted
from studies.tables.selection import Selection

_TITLE = "How much of each crawl is in which language"
_COLUMNS = ["date", "language", "pages", "share"]


def history(visit: Visit) -> HttpResponse:
    """It opens on the reader's own language."""
    visit.build.require(HAS_STATISTICS)
    visit = visit.taking(Languages, *PAGING)
    opening = {"sort": "-date"} | ({} if "language" in visit.request.GET else {"language": _own_language(visit)})
    page = PageBuilder(replace(visit, values=opening | visit.values), "history")
    return page.render(
        "history/study.html",
        _TITLE,
        finding=headline(page.select(LANGUAGE_HISTORY)),
        filters=page.filters(Languages),
        figure=page.figure(HISTORY_CHART),
        listing=page.listing(LANGUAGE_HISTORY, 15, paged=True, columns=_COLUMNS),
    )


def _own_language(visit: Visit) -> str:
    """The first that her browser asks for and that the data has."""
    asked, known = (
        parse_accept_lang_header(visit.request.headers.get("Accept-Language", "")),
        known_languages(visit.build),
    )
    return next((code for tag, weight in asked if weight and (code := declared_code(tag) or "") in known), "")


def _card(build: OpenBuild) -> Card:
    return Card(_TITLE, headline(HISTORY_CHART.select(build, {})), "history", HISTORY_CHART)


def _find_language(build: OpenBuild, code: str) -> Found | None:
    crawls = Selection(LANGUAGE_HISTORY, build, {"language": code}).count()
    url = address(build, "history", values={"language": code})
    return Found(url, f"its share of {counted(crawls, 'crawl')}", None) if crawls else None


def _chapter(build: OpenBuild) -> Chapter:
    exhibit = Exhibit(HISTORY_CHART, _COLUMNS, {"sort": "-date"})
    return Chapter(_TITLE, headline(HISTORY_CHART.select(build, {})), [DETECTION], [exhibit])


PAGES = Pages(
    [page_route("history/", history, "history")],
    [Tab("Languages since 2018", "history", HAS_STATISTICS, lambda build: build.has(HAS_STATISTICS))],
    cards=[_card],
    answers={Question.SIZES: _card},
    finders={LANGUAGE: _find_language},
    suggestions={
        Names.LANGUAGES: Suggestions(LANGUAGE_HISTORY, lambda found: map(typeable_name, known_languages(found.build)))
    },
    chapters=[_chapter],
)
