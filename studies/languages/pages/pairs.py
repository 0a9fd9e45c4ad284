"""The two pages with a chord diagram: that of languages, and that of suffixes."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect

from studies.builds.needs import HAS_LINKS, HAS_PAGES
from studies.charts.declaration import AnyChart
from studies.crawl.needs import HAS_LANGUAGES, HAS_OTHER_LANGUAGES
from studies.languages import charts, findings, paper
from studies.languages.filters import OfLinks, PairFilters
from studies.languages.suffixes import SUFFIX_CHORD, SUFFIX_MATRIX, SUFFIX_PAIRS, SuffixChordOptions, SuffixFilters
from studies.languages.tables import LANGUAGE_PAIRS, LANGUAGES
from studies.pages.addresses import address, own_values
from studies.pages.filters import Filters
from studies.pages.page import PAGING, PageBuilder
from studies.pages.rows import Link
from studies.pages.visits import Visit
from studies.tables.parameters import Parameters

_SIZE_COLUMNS = ["language", "pages", "hosts", "incoming", "outgoing", "coverage"]
_PAPERS_PRESETS = {
    "The paper's matrix": paper.MATRIX_FILTERS | paper.CHORD_OPTIONS,
    "The paper's table": paper.TABLE_FILTERS | paper.CHORD_OPTIONS,
}


def of_languages(visit: Visit) -> HttpResponse:
    page, build = PageBuilder(visit.taking(charts.LinkChordOptions, *PAGING), "languages"), visit.build
    build.require(HAS_LANGUAGES)
    opening = findings.opening_filters(build, linking=visit.values.get("linking", ""))
    is_the_papers = paper.is_the_papers(build)
    if not own_values(page.visit.values, PairFilters):
        return _reopen(page, opening)
    ends = page.select(LANGUAGE_PAIRS).parameters.ends()
    return page.render(
        "languages/languages.html",
        "Links between languages",
        **_pairs(page, charts.CHORD, charts.MATRIX, opening, _PAPERS_PRESETS if is_the_papers else {}),
        too_small=opening == findings.ALL_PAIRS,
        bars=findings.opening_chart(build) is charts.PARTNERS and page.figure(charts.PARTNERS),
        paper=paper if is_the_papers else None,
        balance=build.has(HAS_OTHER_LANGUAGES) and page.figure(charts.BALANCE),
        languages=page.listing(
            LANGUAGES, 15, columns=_SIZE_COLUMNS, note="From and To do not apply here." if ends else ""
        ),
    )


def of_suffixes(visit: Visit) -> HttpResponse:
    page = PageBuilder(visit.taking(SuffixChordOptions, *PAGING), "suffixes")
    opening = findings.opening_filters(visit.build, SUFFIX_PAIRS)
    if not own_values(page.visit.values, SuffixFilters):
        return _reopen(page, opening)
    presets = {"Without .com, .org and .net": opening | {"exclude": "com,org,net"}}
    context = _pairs(page, SUFFIX_CHORD, SUFFIX_MATRIX, opening, presets)
    source = page.select(SUFFIX_PAIRS).parameters.source
    return page.render(
        "languages/pairs.html", f"Links from .{source}" if source else "Links between top-level domains", **context
    )


def pair_filters(
    page: PageBuilder, options: type[PairFilters], *more: str, beside: Sequence[type[Parameters]] = ()
) -> Filters:
    """`beside` are those of other tables on the page."""
    of_domains = ["min_domains", "measure"] if page.visit.build.has(HAS_LINKS) else []
    linking = ["linking"] if issubclass(options, OfLinks) and page.visit.build.has(HAS_PAGES) else []
    fields = ["min_share", "min_count", *of_domains, *linking, "same", "exclude", "focus", *more]
    return page.filters(options, *beside, fields=[*fields, *(name for one in beside for name in one.form_fields())])


def _reopen(page: PageBuilder, filters: dict[str, str]) -> HttpResponse:
    others = {name: value for name, value in {**page.visit.values, **page.visit.ignored}.items() if value}
    return redirect(address(page.visit.build, page.section, values=filters | others))


def _pairs(
    page: PageBuilder, chord: AnyChart, matrix: AnyChart, opening: dict[str, str], presets: Mapping[str, dict[str, str]]
) -> dict[str, Any]:
    build, pairs = page.visit.build, page.select(chord.table)
    presets = {**presets, "All pairs": findings.ALL_PAIRS, "Reset": opening}
    way = own_values(page.visit.values, OfLinks)
    columns = ["source", "target", "pairs", pairs.parameters.measure, *(["domains"] if build.has(HAS_LINKS) else [])]
    return {
        "chord": page.figure(chord),
        "finding": findings.headline(pairs) if pairs.count() else findings.why_empty(pairs),
        "filters": pair_filters(page, chord.parameters, *pairs.parameters.ends(), "size", "direction", "ribbons"),
        "presets": [Link(name, address(build, page.section, values=values | way)) for name, values in presets.items()],
        "pairs": page.listing(chord.table, 20, paged=True, columns=columns),
        "matrix": page.figure(matrix),
    }
