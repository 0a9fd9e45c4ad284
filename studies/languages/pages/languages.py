"""The pages of one language, and of one pair."""

from dataclasses import replace
from typing import Any

from django.http import HttpResponse

from ingest.formats.language.codes import MIXED, UNKNOWN, language_name
from ingest.formats.language.names import code_of, covers
from studies.builds.errors import NotFoundError, NotInDataError
from studies.census.filters import Under
from studies.census.needs import is_only_a_census
from studies.census.pages import views as census
from studies.languages import charts, findings, paper
from studies.languages.filters import LinkFilters, OfLinks
from studies.languages.host_tables import PAIR_HOSTS
from studies.languages.limits import THIN_DOMAINS
from studies.languages.measured import as_measured, why_unmeasured
from studies.languages.pages.pairs import pair_filters
from studies.languages.returned import RETURNED_PAIRS
from studies.languages.tables import LANGUAGE_PAIRS, LANGUAGES
from studies.pages.addresses import address, own_values
from studies.pages.page import PageBuilder
from studies.pages.rows import Link
from studies.pages.visits import Visit
from studies.tables.declaration import Row
from studies.tables.fields import language_in
from studies.tables.formatting import sentences, with_remarks
from studies.tables.parameters import Parameters
from studies.tables.selection import Selection

_SIDES = {"source": "Outgoing", "target": "Incoming"}  # by the end at which a language stands
_EVIDENCE_COLUMNS = ["host", "pairs", "share", "language_source", "example"]


def language(visit: Visit, code: str) -> HttpResponse:
    """All that the dataset has on it: its links, its part of a census, or both."""
    build = visit.build
    has_census = census.has_language(build, code)
    if has_census and not (LANGUAGE_PAIRS.is_in(build) and _rows_of(visit, code)):
        page, code = PageBuilder(visit.taking(Under), "census"), census.find_language(build, code)
        context: dict[str, Any] = {"filters": page.filters(Under)}
    else:
        code, sizes = _find_language(visit, code)
        beside = [Under] * has_census
        page = PageBuilder(visit.taking(LinkFilters, *beside), "languages")
        context = _links(page, code, sizes, *beside)
    published = has_census and census.of_language(page.visit, code)
    return page.render("languages/language.html", language_name(code), **context, census=published)


def _links(page: PageBuilder, code: str, sizes: list[Row], *others_take: type[Parameters]) -> dict[str, Any]:
    visit, build = page.visit, page.visit.build
    languages = page.select(LANGUAGES)
    measure = languages.parameters.measure
    is_one_code = [row["language"] for row in sizes] == [code]  # with regions, a row must say which it is about
    others = {end: [other for other in _SIDES if other != end or not is_one_code] for end in _SIDES}
    pages = {end: replace(page, fixed={end: code}) for end in _SIDES}
    ends = {end: pages[end].select(LANGUAGE_PAIRS) for end in _SIDES}
    absences = {end: why_unmeasured(pairs) for end, pairs in ends.items()}
    measured = [end for end in _SIDES if not absences[end]]
    totals = _describe_totals(languages, sizes) if measure == "pair_share" else ""
    finding = with_remarks(findings.headline(ends[measured[0]]) if measured else "", totals, *absences.values())
    shown, both_ways = ["pairs", measure, "domains", "lift"], ["pairs", "pair_share", "back_share"]
    return {
        "finding": "These hosts take no part in language pairs." if code in (UNKNOWN, MIXED) else finding,
        "sizes": [row | {"name": language_name(row["language"])} for row in sizes],
        "filters": pair_filters(page, LinkFilters, beside=others_take),
        "sides": [
            (
                pages[end].figure(charts.PARTNERS),
                pages[end].listing(LANGUAGE_PAIRS, 15, columns=[*others[end], *shown], title=_SIDES[end]),
            )
            for end in measured
        ],
        "returns": [
            page.listing(
                RETURNED_PAIRS, columns=[*others["source"], *both_ways], title="Returned", source=code, returned="1"
            ),
            page.listing(RETURNED_PAIRS, columns=[*_SIDES, *both_ways], title="One way", involving=code, returned="0"),
        ]
        if measured == [*_SIDES]
        else [],
        "focus_url": address(build, "languages", values=own_values(visit.values, LinkFilters) | {"focus": code}),
    }


def _describe_totals(languages: Selection[LinkFilters], sizes: list[Row]) -> str:
    """The filters may leave the language itself out."""
    passing = {row["language"]: row for row in languages.rows()}
    none_pass = [row | {side: row[side] and 0 for side in ("incoming", "outgoing")} for row in sizes]
    rows = as_measured(languages, [passing.get(row["language"], row) for row in none_pass])
    return sentences(*(findings.describe_totals(languages, row) for row in rows))


def pair(visit: Visit, source: str, target: str) -> HttpResponse:
    """Only the way of counting changes a pair's figures. Filters are only handed on, to the pages of its languages."""
    visit, build = visit.taking(LinkFilters), visit.build
    build.require(LANGUAGE_PAIRS.need)
    ends = {"source": _find_language(visit, source)[0], "target": _find_language(visit, target)[0]}
    LinkFilters.read(visit.values, build)  # refuses a bad one
    page = PageBuilder(replace(visit, values=own_values(visit.values, OfLinks)), "languages", ends)
    names, pairs = [language_name(code) for code in ends.values()], page.select(LANGUAGE_PAIRS)
    if {UNKNOWN, MIXED} & {*ends.values()}:
        raise NotFoundError("Hosts of unknown or mixed language take no part in language pairs.")
    if not (rows := pairs.rows()):
        if reason := why_unmeasured(pairs):
            raise NotInDataError(reason)
        linking = pairs.parameters.way.removesuffix("s")
        raise NotFoundError(f"{build.name} has no link from a {linking} in {names[0]} to a host in {names[1]}.")
    left_out = ["pair_share_low", "pair_share_high", *(ends if len(rows) == 1 else [])]
    measures = [column.name for column in LANGUAGE_PAIRS.columns if column.name not in left_out]
    return page.render(
        "languages/pair.html",
        " → ".join(names),
        findings=[with_remarks(findings.describe_pair(pairs, row), findings.describe_evidence(row)) for row in rows],
        is_thin=any(row["thin"] for row in rows),
        unmeasured=why_unmeasured(pairs),
        is_suspect=any(paper.CHARSET_ERROR in pairs.presentation.doubts(row) for row in rows),
        caveats=pairs.caveats(),
        thin_domains=THIN_DOMAINS,
        ends=[
            Link(language_name(code), address(build, "language", code, values=visit.values))
            for code in dict.fromkeys(ends.values())
        ],
        measures=page.listing(LANGUAGE_PAIRS, columns=measures, title="Measures"),
        linking=page.listing(PAIR_HOSTS, 20, columns=_EVIDENCE_COLUMNS, title="Top linking hosts", side="linking"),
        linked=page.listing(PAIR_HOSTS, 20, columns=_EVIDENCE_COLUMNS, title="Top linked hosts", side="linked"),
    )


def _find_language(visit: Visit, text: str) -> tuple[str, list[Row]]:
    """The code that a URL means, and the dataset's rows for it."""
    if not is_only_a_census(visit.build) and (rows := _rows_of(visit, text)):
        return _code_in(visit, text), rows
    raise NotFoundError(f"{visit.build.name} has no language with the code or name {text}.")


def _rows_of(visit: Visit, text: str) -> list[Row]:
    """One for each of its regions."""
    code, way = _code_in(visit, text), own_values(visit.taking(OfLinks).values, OfLinks)
    return [row for row in Selection(LANGUAGES, visit.build, way).rows() if code and covers(code, row["language"])]


def _code_in(visit: Visit, text: str) -> str:
    return language_in(visit.build, code_of(text) or "")
