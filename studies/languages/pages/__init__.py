"""The pages of the language study, and where the rest of the site leads to them."""

from collections.abc import Iterable, Mapping
from functools import partial

from django.core.cache import cache
from django.http import HttpRequest

from ingest.formats.language.codes import MIXED, UNKNOWN
from studies.builds.needs import HAS_LINKS, HAS_PAIRS
from studies.builds.reader import OpenBuild
from studies.crawl.needs import HAS_LANGUAGES
from studies.languages import findings
from studies.languages.charts import CHORD
from studies.languages.filters import LinkFilters, PairFilters
from studies.languages.limits import THIN_DOMAINS
from studies.languages.pages import languages, pairs, report
from studies.languages.suffixes import SUFFIX_PAIRS
from studies.languages.tables import LANGUAGE_PAIRS, LANGUAGES
from studies.pages.addresses import address, own_values
from studies.pages.declaration import Card, Glossary, Pages, Showcase, Suggestions, Tab
from studies.pages.page import PageBuilder, page_route
from studies.pages.visits import Visit
from studies.tables.fields import Names, typeable_name
from studies.tables.selection import Selection
from studies.versions.access import InstalledBuild

_OPENING_FILTERS = ("same=0", "same=1", f"same=0&min_domains={THIN_DOMAINS}")  # without which a page redirects


def _languages_card(page: PageBuilder) -> Card:
    build, title = page.visit.build, report.LANGUAGES_TITLE
    if LANGUAGE_PAIRS.is_in(build):
        filters = findings.opening_filters(build)
        return Card(title, findings.headline(page.select(LANGUAGE_PAIRS, **filters)), page.figure(CHORD, **filters))
    if build.has(HAS_LANGUAGES):
        return Card(title, "Languages are not in this version.")
    if build.manifest.provenance.sites:
        return Card(title, "Without a directory, only the chosen hosts have a language, so there are no shares.")
    return Card(title, "Languages are not in this data.")


def _suffixes_card(page: PageBuilder) -> Card | None:
    if not SUFFIX_PAIRS.is_in(build := page.visit.build):
        return None
    selection = page.select(SUFFIX_PAIRS, **findings.opening_filters(build, SUFFIX_PAIRS))
    return Card(report.SUFFIXES_TITLE, findings.headline(selection))


def _showcase(request: HttpRequest, candidates: Iterable[InstalledBuild]) -> Showcase | None:
    if not (shown := _worth_showing(candidates)):
        return None
    values = report.showing_filters(shown)
    page = PageBuilder(Visit(request, shown, values), "languages")
    finding = findings.headline(page.select(LANGUAGE_PAIRS))
    return Showcase(shown, finding, page.figure(CHORD), address(shown, "languages", values=values))


def _worth_showing(candidates: Iterable[InstalledBuild]) -> InstalledBuild | None:
    """The first with enough for a chart, or else the first."""
    too_small = []
    for build in filter(LANGUAGE_PAIRS.is_in, candidates):
        key = f"too-small-{build.products.folder}"  # a build never changes
        if cache.get(key):
            too_small.append(build)
        elif not build.products.lost_files():
            if not findings.is_too_small(build):
                return build
            cache.set(key, True, timeout=None)
            too_small.append(build)
    return next((build for build in too_small if not build.products.lost_files()), None)


def _with_filters(route: str, build: OpenBuild, values: Mapping[str, str], *codes: str) -> str:
    return address(build, route, *codes, values=own_values(values, LinkFilters))


def _suffixes_address(build: OpenBuild, values: Mapping[str, str], *ends: str) -> str:
    chosen = {"focus": ends[0]} if len(ends) == 1 else {"source": ends[0], "target": ends[1]}
    return address(build, "suffixes", values=own_values(values, PairFilters) | chosen)


def _language_names(all_languages: Selection) -> list[str]:
    return [typeable_name(row["language"]) for row in all_languages.rows() if row["language"] not in (UNKNOWN, MIXED)]


def _suffix_names(suffix_pairs: Selection) -> list[str]:
    sources = suffix_pairs.summarise("list(source ORDER BY source_pairs DESC, source) AS all")["all"]
    return [f".{source}" for source in dict.fromkeys(sources or ())]


PAGES = Pages(
    [
        page_route("languages/", pairs.of_languages, "languages", offers_directory=True),
        page_route("languages/<str:code>/", languages.language, "language", offers_directory=True),
        page_route("languages/<str:source>/<str:target>/", languages.pair, "pair", offers_directory=True),
        page_route("suffixes/", pairs.of_suffixes, "suffixes"),
    ],
    [
        Tab(
            "Languages",
            "languages",
            HAS_PAIRS,
            card=_languages_card,
            has_chart=lambda build: build.has(HAS_LANGUAGES) and build.facts["pairs"],
        ),
        Tab("Suffixes", "suffixes", HAS_LINKS, _suffixes_card),
    ],
    targets={
        "language": partial(_with_filters, "language"),
        "pair": partial(_with_filters, "pair"),
        "suffixes": _suffixes_address,
    },
    suggestions={
        Names.LANGUAGES: Suggestions(LANGUAGES, _language_names),
        Names.SUFFIXES: Suggestions(SUFFIX_PAIRS, _suffix_names),
    },
    glossary=Glossary("Languages", "on-languages", "languages/glossary.html", {"thin": THIN_DOMAINS}),
    chapters=[report.languages, report.suffixes],
    showcase=_showcase,
    not_for_robots=["languages/*/*/"],
    for_robots=[f"{page}/?{filters}$" for page in ("languages", "suffixes") for filters in _OPENING_FILTERS],
)
