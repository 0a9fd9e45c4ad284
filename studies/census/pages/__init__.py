"""The pages of a census, and where the rest of the site leads to them."""

from collections.abc import Mapping
from functools import partial

from ingest.kinds.offers import Question
from studies.builds.needs import HAS_PAGES
from studies.builds.reader import OpenBuild
from studies.census import charts, findings
from studies.census.filters import Under, domain_of_suffix
from studies.census.methods import only_alternates
from studies.census.needs import HAS_CENSUS, HAS_SITES_LANGUAGES
from studies.census.pages import views
from studies.census.tables import LANGUAGE_SIZES, LANGUAGE_SUFFIXES, SHARED_SITES
from studies.languages.limits import MOST_LANGUAGES, PUBLISHED_PAGES, PUBLISHED_SHARE
from studies.pages.addresses import address, own_values, subject_address
from studies.pages.chapters import Chapter, Exhibit
from studies.pages.declaration import Card, Glossary, Pages, Suggestions, Tab
from studies.pages.page import page_route
from studies.pages.searching import LANGUAGE, SUFFIX, Found
from studies.tables.fields import Names, typeable_name
from studies.tables.formatting import counted, sentences, with_remarks
from studies.tables.only import write_only
from studies.tables.selection import Selection

_SHARING = "A site that publishes in two languages is a sign that the same people read both."


def _sizes_card(build: OpenBuild) -> Card:
    build.require(HAS_CENSUS)
    return Card(
        "How large each language is", findings.of_sizes(Selection(LANGUAGE_SIZES, build, {})), "census", charts.SIZES
    )


def _sharing_card(build: OpenBuild) -> Card:
    sound = findings.sound_pairs(build)
    finding = with_remarks(findings.of_pairs(Selection(SHARED_SITES, build, {})), only_alternates(build))
    chart, values = (
        (charts.PARTNERS, {"source": one}) if (one := build.manifest.chosen_language) else (charts.CHORD, sound)
    )
    return Card("Sites that publish in two languages", finding, "census", chart, values, is_thin=not sound)


def _chapter(build: OpenBuild) -> Chapter:
    sharing = _sharing_card(build)
    pairs = Exhibit(charts.CHORD, views.PAIR_COLUMNS, findings.sound_pairs(build), _SHARING)
    if not build.has(HAS_CENSUS):
        return Chapter(sharing.title, sharing.finding, exhibits=[pairs])
    exhibits = [Exhibit(charts.SIZES, views.SIZE_COLUMNS), pairs._replace(text=sentences(_SHARING, sharing.finding))]
    return Chapter("How large each language is, and which share their sites", _sizes_card(build).finding, [], exhibits)


def _find_language(build: OpenBuild, code: str) -> Found | None:
    for row in Selection(LANGUAGE_SIZES, build, {"only": write_only([("language", code)])}).rows(1):
        evidence = f"{counted(row['pages'], 'page')}, and {counted(row['domains'], 'domain')} with it"
        return Found(address(build, "language", code), evidence, row["domains"])
    return None


def _find_suffix(build: OpenBuild, suffix: str) -> Found | None:
    """The languages of a sample's few pages under a suffix say little."""
    build.require(HAS_CENSUS)
    if domain_of_suffix(suffix) or not (rows := Selection(LANGUAGE_SIZES, build, {"suffix": suffix}).rows()):
        return None
    evidence = f"the languages of {counted(sum(row['pages'] for row in rows), 'page')}"
    return Found(address(build, "census", values={"suffix": suffix}), evidence, max(row["domains"] for row in rows))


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
        Tab("Census", "census", HAS_CENSUS, lambda build: build.facts.get("census_pages")),
        Tab("Shared sites", "census", HAS_SITES_LANGUAGES),
    ],
    cards=[_sizes_card, _sharing_card],
    answers={Question.SHARING: _sharing_card, Question.SIZES: _sizes_card},
    finders={LANGUAGE: _find_language, SUFFIX: _find_suffix},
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
