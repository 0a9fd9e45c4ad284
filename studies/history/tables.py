from dataclasses import dataclass
from math import floor, log10

from ingest.formats.language.codes import declared_code
from studies.builds.needs import Need
from studies.tables.basis import Basis
from studies.tables.declaration import Column, Query, Table, Unit
from studies.tables.fields import language_list_field
from studies.tables.formatting import percent
from studies.tables.parameters import Parameters
from studies.tables.presentation import Presentation

HAS_STATISTICS = Need(
    "statistics of crawls",
    lambda build: "stated_crawls" in build.facts,
    lambda build: (
        f"{build.name} has no statistics of crawls. `crawl-atlas import_statistics NAME` makes a dataset of them."
    ),
)

MOVES_WITH_THE_CRAWLER = (
    "Shares also move with the crawler, which changes the sites that it visits and how deep it goes. So a rise or a "
    "fall need not be one of the web."
)
DETECTION = (
    "Common Crawl gives each page the main language that its detector, CLD2, finds. That takes some pages for small "
    "languages that they are not in."
)


@dataclass(frozen=True)
class Languages(Parameters):
    language: tuple[str, ...] = language_list_field("Languages", "Only these languages, with commas.")


def fine_percent(share: float) -> str:
    """Most languages have under a tenth of a percent, so a small share keeps three digits."""
    return f"{share:.{2 - floor(log10(share))}f}".rstrip("0").rstrip(".") + "%" if 0 < share < 1 else percent(share)


def _history(_: Basis, chosen: Languages) -> Query:
    if not chosen.language:
        return Query("FROM language_history")
    return Query("FROM language_history WHERE list_contains($codes::VARCHAR[], language)", {"codes": codes_of(chosen)})


def codes_of(chosen: Languages) -> list[str]:
    """As the detector has them, which knows no regions."""
    return list(dict.fromkeys(declared_code(code) or code for code in chosen.language))


LANGUAGE_HISTORY = Table(
    "language-history",
    "Languages in each crawl",
    "Each language's pages in every crawl since 2018, as Common Crawl counted them.",
    [
        Column("crawl", Unit.TEXT, "The crawl's id."),
        Column("date", Unit.TEXT, "The Thursday of the week that the crawl's id names. A crawl takes about two weeks."),
        Column("language", Unit.LANGUAGE, "The pages' main language. Pages in which none was found have a row too."),
        Column("pages", Unit.COUNT, "The crawl's pages in this language."),
        Column("share", Unit.PERCENT, "Their share of all the crawl's pages, those of unknown language among them."),
    ],
    order="crawl, pages DESC, language",
    query=_history,
    parameters=Languages,
    need=HAS_STATISTICS,
    reads=["language_history"],
    caveats=lambda basis, chosen: [MOVES_WITH_THE_CRAWLER, DETECTION],
    present=lambda basis, chosen: Presentation(formats={"share": fine_percent}),
)
