"""The sizes of languages, and their shared sites, in the censuses of several crawls."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ingest.formats.language.codes import language_name
from studies.builds.reader import OpenBuild
from studies.census.filters import Under
from studies.census.needs import HAS_CENSUS
from studies.census.tables import LANGUAGE_SIZES, SHARED_SITES
from studies.languages.limits import THIN_DOMAINS, THIN_ZERO_LINKS
from studies.series.basis import Series, Trending
from studies.series.topic import Measure, Nouns, Topic
from studies.tables.declaration import Query, Row
from studies.tables.fields import language_field
from studies.tables.filters import equal_to_given
from studies.tables.presentation import Doubt, thin_doubts
from studies.tables.reading import fetch_once
from studies.tables.selection import Selection

_NO_INTERVAL = "NULL::DOUBLE AS {0}_low, NULL::DOUBLE AS {0}_high"


@dataclass(frozen=True)
class SizeTrending(Under, Trending):
    language: str = language_field("Language", "Only this language.")


@dataclass(frozen=True)
class SharedTrending(Under, Trending):
    source: str = language_field("From", "Only pairs from this language.")
    target: str = language_field("To", "Only pairs to this language.")


class _OfCensuses(Topic):
    """Each counts a whole crawl, so what it lacks is a zero, and no figure has a sampling error."""

    shown_with = HAS_CENSUS
    narrowing_means = "Only domains {} are counted."
    caution = (
        "A census's shares also move with the crawler, which changes the sites that it visits and how deep it goes."
    )
    is_thin_by_line = True
    compares_gaps = False

    def require(self, build: OpenBuild, filters: Any = None) -> None:
        build.require(HAS_CENSUS)

    def lines(self, series: Series, filters: Under) -> Iterator[Row]:
        asked = equal_to_given(**{key.name: getattr(filters, key.name) for key in self.keys})
        for build in series.answering_builds.values():
            own = Selection(self.own_table, build, {"suffix": filters.suffix}).query
            sql = f"SELECT {self.key_sql} FROM ({own.sql}) WHERE {asked.sql} ORDER BY ALL"
            yield from fetch_once(build, Query(sql, {**own.arguments, **asked.arguments}))

    def caveats(self, series: Series) -> Iterator[str]:
        yield self.caution

    def doubts(self, row: Mapping[str, Any], builds: Sequence[OpenBuild]) -> list[Doubt]:
        return thin_doubts(row)

    def own_rows(self, row: Row, series: Series, filters: Under) -> tuple[str, dict[str, str]]:
        only = ",".join(f"{key.name}:{row[key.name]}" for key in self.keys)
        return self.own_table.name, {"only": only, "suffix": filters.suffix}

    def narrowing(self, filters: object) -> str:
        return filters.where.strip() if isinstance(filters, Under) else ""


class _Sizes(_OfCensuses):
    own_table = replace(LANGUAGE_SIZES, need=HAS_CENSUS)
    chart_name = "size"
    nouns = notable_nouns = Nouns("language", "languages")
    keys = (LANGUAGE_SIZES.column("language"),)
    measures = (
        Measure(
            replace(
                LANGUAGE_SIZES.column("page_share"),
                description="Of the pages of known language in {}, the share in this one.",
            ),
            replace(LANGUAGE_SIZES.column("pages"), description="The pages in the language in {}."),
            "page",
            "share of pages",
        ),
    )
    filters = chart_options = SizeTrending

    gap_means = "Empty if the dataset has no such pages."
    thin_means = f"It is if the language has pages, but fewer than {THIN_DOMAINS} domains publish in it."

    standing = "sum(pages) OVER (PARTITION BY language)"
    trend_order_means = comparison_order_means = "Those with the most pages come first."
    comparison_order = "pages + other_pages DESC"

    def figures(self, series: Series, build: OpenBuild, filters: Under) -> Query:
        sizes = Selection(LANGUAGE_SIZES, build, {"suffix": filters.suffix}).query
        sql = f"""
            WITH sizes AS ({sizes.sql})
            SELECT language, coalesce(pages, 0) AS pages, coalesce(page_share, 0) AS page_share,
                coalesce(domains < {THIN_DOMAINS}, false) AS thin, {_NO_INTERVAL.format("page_share")}
            FROM lines LEFT JOIN sizes USING (language) WHERE EXISTS (FROM sizes)
        """
        return replace(sizes, sql=sql)

    def name(self, row: Row, between: str = "→") -> str:
        return language_name(row["language"])

    def subject(self, filters: SizeTrending, names: Sequence[str]) -> str:
        return (language_name(filters.language) if filters.language else self.title) + filters.where


class _Shared(_OfCensuses):
    own_table = replace(SHARED_SITES, need=HAS_CENSUS)
    chart_name = "shared"
    nouns = notable_nouns = Nouns("pair of languages", "pairs of languages")
    keys = (SHARED_SITES.column("source"), SHARED_SITES.column("target"))
    measures = (
        Measure(
            replace(
                SHARED_SITES.column("domain_share"),
                description="Of the domains that publish in one language in {}, the share seen to publish in the "
                "other too.",
                lower_bound=False,
            ),
            replace(SHARED_SITES.column("domains"), description="The domains that publish in both languages in {}."),
            "domain",
            "share of the first language's domains",
        ),
    )
    filters = chart_options = SharedTrending

    gap_means = "Empty if no domain publishes in the first language."
    thin_means = (
        f"It is if fewer than {THIN_DOMAINS} domains publish in both or, for a zero, fewer than {THIN_ZERO_LINKS} in "
        "the first."
    )

    standing = "(sum(domains) OVER (PARTITION BY source, target), max(domain_share) OVER (PARTITION BY source, target))"
    trend_order_means = comparison_order_means = "Those with the most domains come first."
    comparison_order = "domains + other_domains DESC, share DESC"

    @property
    def title(self) -> str:
        return SHARED_SITES.title

    def figures(self, series: Series, build: OpenBuild, filters: Under) -> Query:
        under = {"suffix": filters.suffix}
        sizes, pairs = Selection(LANGUAGE_SIZES, build, under).query, Selection(SHARED_SITES, build, under).query
        sql = f"""
            SELECT source, target, coalesce(domains, 0) AS domains, coalesce(domain_share, 0) AS domain_share,
                coalesce(thin, whole < {THIN_ZERO_LINKS}) AS thin, {_NO_INTERVAL.format("domain_share")}
            FROM lines JOIN (SELECT language AS source, domains AS whole FROM ({sizes.sql})) USING (source)
            LEFT JOIN ({pairs.sql}) USING (source, target) WHERE whole > 0
        """
        return replace(pairs, sql=sql)

    def caveats(self, series: Series) -> Iterator[str]:
        yield from super().caveats(series)
        yield "A small site cannot show two languages, so each share is a lower bound, which rises in a deeper crawl."

    def name(self, row: Row, between: str = "→") -> str:
        return f"{language_name(row['source'])} {'→' if between == '→' else 'with'} {language_name(row['target'])}"

    def subject(self, filters: SharedTrending, names: Sequence[str]) -> str:
        source = f"{language_name(filters.source)} sites" if filters.source else "Sites"
        target = language_name(filters.target) if filters.target else "a second language"
        return f"{source}{filters.where} that also publish in {target}"


SIZES, SHARED = _Sizes(), _Shared()
