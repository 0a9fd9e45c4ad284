from dataclasses import replace

from django.http import HttpResponse
from django.shortcuts import redirect

from ingest.formats.language.codes import MIXED, UNKNOWN, language_name
from ingest.formats.language.names import code_of, covers
from studies.builds.errors import NotFoundError, NotInDataError
from studies.builds.needs import HAS_LINKS
from studies.builds.reader import OpenBuild
from studies.crawl.needs import HAS_LANGUAGES, HAS_OTHER_LANGUAGES
from studies.languages import charts, findings, paper
from studies.languages.filters import PairFilters
from studies.languages.limits import THIN_DOMAINS
from studies.languages.measured import as_measured, why_unmeasured
from studies.languages.pair_charts import ChordOptions
from studies.languages.returned import RETURNED_PAIRS
from studies.languages.tables import LANGUAGE_PAIRS, LANGUAGES, PAIR_HOSTS
from studies.pages.addresses import address, own_values
from studies.pages.filters import Filters
from studies.pages.listing import Link
from studies.pages.page import PAGING, PageBuilder
from studies.pages.visits import Visit
from studies.tables.declaration import Row
from studies.tables.formatting import sentences
from studies.tables.selection import Selection

_SIZE_COLUMNS = ["language", "pages", "hosts", "incoming", "outgoing", "coverage"]
_SIDES = {"source": "Outgoing", "target": "Incoming"}  # by the end at which a language stands
_EVIDENCE_COLUMNS = ["host", "pairs", "share", "language_source", "example"]


def study(visit: Visit) -> HttpResponse:
    visit, build = visit.taking(ChordOptions, *PAGING), visit.build
    build.require(HAS_LANGUAGES)
    if not own_values(visit.values, PairFilters):
        others = {name: value for name, value in {**visit.values, **visit.ignored}.items() if value}
        return redirect(address(build, "languages", values=findings.opening_filters(build) | others))
    page = PageBuilder(visit, "languages")
    pairs = page.select(LANGUAGE_PAIRS)
    measure, ends = pairs.parameters.measure, list(pairs.parameters.ends())
    return page.render(
        "languages/study.html",
        "Links between languages",
        chord=page.figure(charts.CHORD),
        finding=findings.headline(pairs) if pairs.count() else findings.why_empty(pairs),
        too_small=findings.is_too_small(build),
        paper=paper if paper.is_the_papers(build) else None,
        filters=_filters(page, *ends, "size", "direction", "ribbons"),
        presets=[Link(name, address(build, "languages", values=values)) for name, values in _presets(build).items()],
        pairs=page.listing(
            LANGUAGE_PAIRS,
            20,
            paged=True,
            only=["source", "target", "pairs", measure, *(["domains"] if build.has(HAS_LINKS) else [])],
        ),
        matrix=page.figure(charts.MATRIX),
        balance=build.has(HAS_OTHER_LANGUAGES) and page.figure(charts.BALANCE),
        languages=page.listing(
            LANGUAGES, 15, only=_SIZE_COLUMNS, note="From and To do not apply here." if ends else ""
        ),
    )


def _presets(build: OpenBuild) -> dict[str, dict[str, str]]:
    papers = {
        "The paper's matrix": paper.MATRIX_FILTERS | paper.CHORD_OPTIONS,
        "The paper's table": paper.TABLE_FILTERS | paper.CHORD_OPTIONS,
    }
    others = {"All pairs": findings.ALL_PAIRS, "Reset": findings.opening_filters(build)}
    return papers | others if paper.is_the_papers(build) else others


def language(visit: Visit, code: str) -> HttpResponse:
    visit, build = visit.taking(PairFilters), visit.build
    page, (code, sizes) = PageBuilder(visit, "languages"), _find_language(build, code)
    languages = page.select(LANGUAGES)
    measure = languages.parameters.measure
    is_one_code = [row["language"] for row in sizes] == [code]  # with regions, a row must say which it is about
    others = {end: [other for other in _SIDES if other != end or not is_one_code] for end in _SIDES}
    pages = {end: replace(page, fixed={end: code}) for end in _SIDES}
    ends = {end: pages[end].select(LANGUAGE_PAIRS) for end in _SIDES}
    absences = {end: why_unmeasured(pairs) for end, pairs in ends.items()}
    measured = [end for end in _SIDES if not absences[end]]
    finding = [_describe_totals(languages, sizes)] if measure == "pair_share" else []
    if measured and not (finding and measured == [*_SIDES]):
        finding.append(findings.headline(ends[measured[0]]))
    shown, both_ways = ["pairs", measure, "domains", "lift"], ["pairs", "pair_share", "back_share"]
    return page.render(
        "languages/language.html",
        language_name(code),
        finding="These hosts take no part in language pairs."
        if code in (UNKNOWN, MIXED)
        else sentences(*finding, *absences.values()),
        sizes=[row | {"name": language_name(row["language"])} for row in sizes],
        filters=_filters(page),
        sides=[
            (
                pages[end].figure(charts.PARTNERS),
                pages[end].listing(LANGUAGE_PAIRS, 15, only=[*others[end], *shown], title=_SIDES[end]),
            )
            for end in measured
        ],
        returns=[
            page.listing(
                RETURNED_PAIRS, only=[*others["source"], *both_ways], title="Returned", source=code, returned="1"
            ),
            page.listing(RETURNED_PAIRS, only=[*_SIDES, *both_ways], title="One way", involving=code, returned="0"),
        ]
        if measured == [*_SIDES]
        else [],
        focus_url=address(build, "languages", values=visit.values | {"focus": code}),
    )


def _describe_totals(languages: Selection[PairFilters], sizes: list[Row]) -> str:
    """The filters may leave the language itself out."""
    passing = {row["language"]: row for row in languages.rows()}
    none_pass = [row | {side: row[side] and 0 for side in ("incoming", "outgoing")} for row in sizes]
    rows = as_measured(languages.build, [passing.get(row["language"], row) for row in none_pass])
    return sentences(*(findings.describe_totals(languages, row) for row in rows))


def pair(visit: Visit, source: str, target: str) -> HttpResponse:
    """No filter changes a pair's figures. They are only handed on, to the pages of its languages."""
    visit, build = visit.taking(PairFilters), visit.build
    ends = {"source": _find_language(build, source)[0], "target": _find_language(build, target)[0]}
    PairFilters.read(visit.values, build)  # refuses a bad one
    page = PageBuilder(replace(visit, values={}), "languages", ends)
    names, pairs = [language_name(code) for code in ends.values()], page.select(LANGUAGE_PAIRS)
    if {UNKNOWN, MIXED} & {*ends.values()}:
        raise NotFoundError("Hosts of unknown or mixed language take no part in language pairs.")
    if not (rows := pairs.rows()):
        if reason := why_unmeasured(pairs):
            raise NotInDataError(reason)
        raise NotFoundError(f"{build.name} has no link from a host in {names[0]} to one in {names[1]}.")
    left_out = ["pair_share_low", "pair_share_high", *(ends if len(rows) == 1 else [])]
    measures = [column.name for column in LANGUAGE_PAIRS.columns if column.name not in left_out]
    return page.render(
        "languages/pair.html",
        " → ".join(names),
        findings=[(findings.describe_pair(pairs, row), row) for row in rows],
        is_thin=any(row["thin"] for row in rows),
        unmeasured=why_unmeasured(pairs),
        is_suspect=any(paper.CHARSET_ERROR in pairs.presentation.doubts(row) for row in rows),
        caveats=pairs.caveats(),
        thin_domains=THIN_DOMAINS,
        ends=[
            Link(language_name(code), address(build, "language", code, values=visit.values))
            for code in dict.fromkeys(ends.values())
        ],
        measures=page.listing(LANGUAGE_PAIRS, only=measures, title="Measures"),
        linking=page.listing(PAIR_HOSTS, 20, only=_EVIDENCE_COLUMNS, title="Top linking hosts", side="linking"),
        linked=page.listing(PAIR_HOSTS, 20, only=_EVIDENCE_COLUMNS, title="Top linked hosts", side="linked"),
    )


def _filters(page: PageBuilder, *more: str) -> Filters:
    of_domains = ["min_domains", "measure"] if page.visit.build.has(HAS_LINKS) else []
    names = ["min_share", "min_count", *of_domains, "same", "exclude", "focus", *more]
    return page.filters(ChordOptions, only=names)


def _find_language(build: OpenBuild, text: str) -> tuple[str, list[Row]]:
    """The code that a URL means, and the dataset's rows for it: one for each of its regions."""
    code, languages = code_of(text), Selection(LANGUAGES, build, {}).rows()
    if code and (rows := [row for row in languages if covers(code, row["language"])]):
        return code, rows
    raise NotFoundError(f"{build.name} has no language with the code or name {text}.")
