"""Language pairs over time."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from studies.builds.needs import HAS_LINKS
from studies.builds.reader import OpenBuild
from studies.comparison.pairs import require_pairs, thin_sources, unread_sources
from studies.comparison.trends import tables
from studies.comparison.trends.basis import Trend, Trending, open_trend
from studies.comparison.trends.methods import compare_methods
from studies.comparison.trends.points import Point
from studies.crawl.needs import HAS_LANGUAGES
from studies.languages import paper
from studies.languages.coverage import coverage_caveat
from studies.languages.filters import OnePairFilters
from studies.languages.limits import THIN_DOMAINS, THIN_ZERO_LINKS
from studies.languages.tables import LANGUAGE_PAIRS, SOURCE, TARGET
from studies.tables.basis import Basis
from studies.tables.declaration import Column, Query, Table, Unit
from studies.tables.fields import language_field
from studies.tables.formatting import listed, percent
from studies.tables.intervals import bounds_sql
from studies.tables.presentation import Doubt, Presentation, thin_doubts
from studies.tables.reading import fetch_once

# An import names no domains, but its pairs cannot come from more domains than there are pairs.
_COUNTED = f"""
    SELECT source, target, pairs, pair_share, pair_share_low, pair_share_high,
        coalesce(thin, pairs < {THIN_DOMAINS}) AS thin
    FROM ({{own_table}}) WHERE NOT list_contains($unread::VARCHAR[], source)
"""
# For each linking language, the figures of a pair that it does not have.
_ZEROS = f"""
    SELECT source, 0 AS pairs, 0::DOUBLE AS pair_share, {bounds_sql("pair_share", "size")}, thin
    FROM (
        SELECT DISTINCT source, effective_size(0, source_pairs, 0, 0, whole_squares) AS size,
            source_pairs < {THIN_ZERO_LINKS} OR list_contains($thin::VARCHAR[], source) AS thin
        FROM language_pairs JOIN pair_spreads USING (source, target)
        WHERE NOT list_contains($unread::VARCHAR[], source)
    )
"""
_LANGUAGES = "SELECT DISTINCT unnest([source, target]) AS language FROM language_pairs"

# A language that a dataset does not know has no share there, which is not a share of zero.
_OVER_TIME = """
    WITH lines AS (SELECT DISTINCT source, target FROM counted),
    figures AS (
        FROM counted
        UNION ALL BY NAME
        SELECT zeros.*, target
        FROM lines JOIN zeros USING (source)
        JOIN known ON known.position = zeros.position AND known.language = lines.target
        WHERE (zeros.position, source, target) NOT IN (SELECT (position, source, target) FROM counted)
    )
    SELECT *,
        count(pairs) OVER line AS known_points,
        count(*) FILTER (NOT thin AND pairs > 0) OVER line AS sound_points,
        count(*) FILTER (pairs > 0) OVER line AS counted_points,
        min(nullif(pairs, 0)) OVER line AS least_pairs,
        sum(pairs) OVER line AS all_pairs
    FROM (FROM points, lines) LEFT JOIN figures USING (position, source, target)
    WINDOW line AS (PARTITION BY source, target)
"""
# No sum comes early, since the largest dataset would decide it alone.
_BY_EVIDENCE = """
    source = target, known_points DESC, sound_points DESC, counted_points DESC, least_pairs DESC, all_pairs DESC,
    source, target, position
"""


@dataclass(frozen=True)
class PairTrending(Trending):
    source: str = language_field("Links from", "Only pairs from this language.")
    target: str = language_field("Links to", "Only pairs to this language.")


def _pairs_over_time(trend: Trend, chosen: PairTrending) -> Query:
    def counted(point: Point) -> Query:
        own = LANGUAGE_PAIRS.query(Basis(point.build), OnePairFilters(source=chosen.source, target=chosen.target))
        return Query(_COUNTED.format(own_table=own.sql), {**own.arguments, "unread": unread_sources(point.build)})

    def zeros(point: Point) -> Query:
        return Query(_ZEROS, {"thin": thin_sources(point.build), "unread": unread_sources(point.build)})

    frames = {
        "points": tables.points_frame(trend, compare_methods(trend.answering)),
        "counted": tables.gather(trend, counted),
        "zeros": tables.gather(trend, zeros),
        "known": tables.gather(trend, lambda _: Query(_LANGUAGES)),
    }
    return Query(_OVER_TIME, frames=frames)


def _require(build: OpenBuild) -> None:
    require_pairs(build)
    build.require_products(LANGUAGE_PAIRS.reads)


def _caveats(trend: Trend, _: PairTrending) -> list[str]:
    return [*_of_regions(trend), *_of_coverage(trend), *tables.trend_caveats(trend, of_links=True)]


def _of_coverage(trend: Trend) -> Iterator[str]:
    """In few sentences, however many datasets there are."""
    shares, lacking = [], defaultdict(list)
    for point in trend.answering:
        if point.build.has(HAS_LINKS) and (links := point.build.facts["host_links"]):
            shares.append(f"{percent(100 * point.build.facts['links_to_known'] / links)} in {point.label}")
        else:
            lacking[coverage_caveat(point.build)].append(point.label)
    yield from (f"{listed(labels)}: {caveat}" for caveat, labels in lacking.items())
    if shares:
        yield f"Coverage, the links that lead to a host of known language: {listed(shares)}."


def _of_regions(trend: Trend) -> list[str]:
    query = Query("SELECT 1 FROM languages WHERE contains(language, '-') LIMIT 1")
    regional = [point.label for point in trend.answering if fetch_once(point.build, query)]
    if len(regional) in (0, len(trend.answering)):
        return []
    return [f"Only {listed(regional)} can tell a language's regions apart, so those have lines of their own."]


def _present(trend: Trend, _: PairTrending) -> Presentation:
    of_the_paper = {point.label for point in trend.answering if paper.is_the_papers(point.build)}

    def doubts(row: Mapping[str, Any]) -> list[Doubt]:
        is_suspect = paper.is_suspect(row) and trend.point_of(row).label in of_the_paper
        return thin_doubts(row) + [paper.CHARSET_ERROR] * is_suspect

    return Presentation(doubts, caveats=[paper.CAVEAT] if of_the_paper else [])


PAIR_TREND = Table(
    "trend-language-pairs",
    "Language pairs over time",
    "Each dataset's shares of links between languages, from the oldest to the newest. Pairs with the most evidence in "
    "all of them come first.",
    [
        tables.DATASET,
        tables.DATE,
        replace(SOURCE, subject=None),
        replace(TARGET, subject=None),
        *tables.share_columns(
            LANGUAGE_PAIRS.column("pair_share"),
            "Of the links from one language to hosts of known language, the share that goes to the other language. "
            "Empty if the dataset lacks either.",
        ),
        Column(
            "pairs",
            Unit.COUNT,
            "The links behind the share. All links between the same two hosts count as one.",
            blank="–",
            label="links",
        ),
        Column(
            "thin",
            Unit.FLAG,
            f"Whether the evidence is thin. A zero is thin if its language has fewer than {THIN_ZERO_LINKS} links, or "
            "they are thin when taken together.",
            blank="–",
            label="thin evidence",
        ),
        tables.VERSION,
        tables.MADE_DIFFERENTLY,
    ],
    _BY_EVIDENCE,
    _pairs_over_time,
    PairTrending,
    HAS_LANGUAGES,
    reads=LANGUAGE_PAIRS.reads,
    costly=True,
    rests_on=lambda build, chosen: open_trend(build, chosen, _require),
    caveats=_caveats,
    present=_present,
)
