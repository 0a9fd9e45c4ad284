"""Whose language a link is from: the linking host's, or the linking page's."""

from collections.abc import Sequence
from enum import StrEnum

from studies.builds.needs import HAS_PAGES, Need
from studies.builds.reader import OpenBuild
from studies.crawl.needs import HAS_TEXT
from studies.tables.fields import choice_field
from studies.tables.parameters import Check

PRODUCTS_BY_PAGE = [
    *(f"{name}_by_page" for name in ("language_pairs", "languages", "pair_spreads", "pair_hosts", "grouped_pairs")),
    "relisted_links",
]

_HAS_LINKING_PAGES = Need(
    "languages of linking pages",
    lambda build: build.has(HAS_TEXT),
    lambda build: f"{build.name} has no {HAS_TEXT if build.has(HAS_PAGES) else HAS_PAGES}, so it counts only by host.",
)


class Way(StrEnum):
    HOSTS = "hosts"
    PAGES = "pages"

    @staticmethod
    def usual_for(builds: Sequence[OpenBuild]) -> "Way":
        """By page if any of them has pages that were chosen by language, and all can be counted so."""
        is_possible = all(build.has(_HAS_LINKING_PAGES) and build.holds(PRODUCTS_BY_PAGE) for build in builds)
        return Way.PAGES if is_possible and any(build.manifest.chosen_language for build in builds) else Way.HOSTS

    def require(self, build: OpenBuild) -> None:
        if self is Way.PAGES:
            build.require(_HAS_LINKING_PAGES)
            build.require_products(PRODUCTS_BY_PAGE)

    def of(self, name: str) -> str:
        """The name of a product or a fact, as it is counted this way."""
        return f"{name}_by_page" if self is Way.PAGES else name

    @property
    def noun(self) -> str:
        """What links are from."""
        return "pages" if self is Way.PAGES else "sites"

    @property
    def in_words(self) -> str:
        if self is Way.HOSTS:
            return "Links are counted by the language of the linking host."
        return (
            "Links are counted by the language of the linking page, and a linked host that is known to publish in that "
            "language counts as that language."
        )

    @property
    def unit(self) -> str:
        start = "one host's pages in one language to another host" if self is Way.PAGES else "one host to another"
        return f"All links from {start}, a host pair, count as one."


def linking_field(check: Check[str] | None = None) -> str:
    return choice_field(
        "Linking language",
        "Whether a link is from its host's language or its page's. By default it is the page's where pages were chosen "
        "by language.",
        [("", "Default"), ("hosts", "The host's"), ("pages", "The page's")],
        check,
    )


def settled(build: OpenBuild, asked: str) -> str:
    way = Way(asked) if asked else Way.usual_for([build])
    way.require(build)
    return way
