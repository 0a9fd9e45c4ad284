"""The pages of a census, and where the rest of the site leads to them."""

from collections.abc import Mapping
from functools import partial

from studies.builds.needs import HAS_PAGES
from studies.builds.reader import OpenBuild
from studies.census import charts, findings
from studies.census.filters import Under
from studies.census.methods import only_alternates
from studies.census.needs import HAS_CENSUS, HAS_SITES_LANGUAGES, is_only_a_census
from studies.census.pages import views
from studies.census.tables import LANGUAGE_SIZES, LANGUAGE_SUFFIXES, SHARED_SITES
from studies.languages.limits import MOST_LANGUAGES, PUBLISHED_PAGES, PUBLISHED_SHARE
from studies.pages.addresses import address, own_values, subject_address
from studies.pages.chapters import Chapter, Exhibit
from studies.pages.declaration import Card, Glossary, Pages, Suggestions, Tab
from studies.pages.page import PageBuilder, page_route
from studies.tables.fields import Names, typeable_name
from studies.tables.formatting import sentences
from studies.tables.selection import Selection

_SHARING = "A site that publishes in two languages is a sign that the same people read both."


def _summary(build: OpenBuild) -> tuple[str, str]:
    """A title and its finding."""
    sharing = findings.of_pairs(Selection(SHARED_SITES, build, {}))
    if not build.has(HAS_CENSUS):
        return "Sites that publish in two languages", sentences(sharing, only_alternates(build))
    sizes = findings.of_sizes(Selection(LANGUAGE_SIZES, build, {}))
    return "How large each language is, and which share their sites", sentences(sizes, sharing)


def _card(page: PageBuilder) -> Card:
    build = page.visit.build
    return Card(*_summary(build), page.figure(charts.SIZES) if is_only_a_census(build) else None)


def _chapter(build: OpenBuild) -> Chapter:
    sizes = Exhibit(charts.SIZES, views.SIZE_COLUMNS)
    pairs = Exhibit(charts.CHORD, views.PAIR_COLUMNS, findings.sound_pairs(build), _SHARING)
    return Chapter(*_summary(build), exhibits=[sizes, pairs] if build.has(HAS_CENSUS) else [pairs])


def _under_the_suffix(route: str, build: OpenBuild, values: Mapping[str, str], *codes: str) -> str:
    return address(build, route, *codes, values=own_values(values, Under))


def _domain_address(build: OpenBuild, values: Mapping[str, str], domain: str) -> str | None:
    """Only a dataset of pages has a page for each."""
    return subject_address(build, ("domain", domain), values) if build.has(HAS_PAGES) else None


def _suffix_names(suffixes: Selection) -> list[str]:
    names = suffixes.summarise("list(suffix ORDER BY pages DESC, suffix) AS all")["all"]
    return [f".{name}" for name in dict.fromkeys(names or ())]


PAGES = Pages(
    [
        page_route("census/", views.census, "census"),
        page_route("census/<str:source>/<str:target>/", views.pair, "shared"),
    ],
    [
        Tab("Census", "census", HAS_CENSUS, _card, lambda build: build.facts.get("census_pages")),
        Tab("Shared sites", "census", HAS_SITES_LANGUAGES, _card),
    ],
    targets={
        "census": lambda build, _, suffix: address(build, "census", values={"suffix": suffix}),
        "published": partial(_under_the_suffix, "language"),
        "shared": partial(_under_the_suffix, "shared"),
        "published-domain": _domain_address,
    },
    suggestions={
        Names.LANGUAGES: Suggestions(
            LANGUAGE_SIZES, lambda found: [typeable_name(r["language"]) for r in found.rows()]
        ),
        Names.SUFFIXES: Suggestions(LANGUAGE_SUFFIXES, _suffix_names),
    },
    glossary=Glossary(
        "Census",
        "on-the-census",
        "census/glossary.html",
        {"least_pages": PUBLISHED_PAGES, "least_share": PUBLISHED_SHARE, "most_languages": MOST_LANGUAGES},
    ),
    chapters=[_chapter],
    not_for_robots=["census/*/*/"],
)
