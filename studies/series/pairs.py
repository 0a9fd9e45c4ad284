"""Language pairs in several datasets."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ingest.formats.language.codes import language_name
from studies.builds.needs import HAS_LINKS, HAS_PAGES
from studies.builds.reader import OpenBuild
from studies.crawl.needs import HAS_LANGUAGES, HAS_OTHER_LANGUAGES
from studies.languages import paper
from studies.languages.coverage import coverage_caveat, coverage_of
from studies.languages.filters import Ends
from studies.languages.findings import pair_name
from studies.languages.limits import THIN_DOMAINS, THIN_TOP_TARGET_SHARE, THIN_ZERO_LINKS
from studies.languages.linking import Way, linking_field
from studies.languages.measured import read_languages
from studies.languages.tables import LANGUAGE_PAIRS, SOURCE, TARGET
from studies.series.basis import Comparing, Series, Trending
from studies.series.topic import Measure, Nouns, Topic
from studies.tables.declaration import Query, Row
from studies.tables.fields import language_field
from studies.tables.formatting import listed, percent, sentences
from studies.tables.intervals import bounds_sql, has_intervals
from studies.tables.presentation import Doubt, thin_doubts
from studies.tables.reading import fetch_once

# An import names no domains, but its pairs cannot come from more domains than there are pairs.
# A language that a dataset does not know has no share there, which is not a share of zero.
_FIGURES = f"""
    WITH counted AS (
        SELECT {{ends}}, sum(pairs)::BIGINT AS links, coalesce(bool_and(thin), links < {THIN_DOMAINS}) AS is_thin,
            max(part_squares) AS part_squares, max(products) AS products, max(whole_squares) AS squares
        FROM {{pairs}} JOIN {{spreads}} USING (source, target) GROUP BY 1, 2
    ),
    sources AS (
        SELECT source, sum(links)::BIGINT AS whole, max(squares) AS whole_squares
        FROM counted WHERE NOT list_contains($unread::VARCHAR[], source) GROUP BY source
    )
    SELECT * EXCLUDE (size), {bounds_sql("pair_share", "size")} FROM (
        SELECT source, target, coalesce(links, 0) AS pairs, 100 * pairs / whole AS pair_share,
            coalesce(is_thin, whole < {THIN_ZERO_LINKS} OR list_contains($thin::VARCHAR[], source)) AS thin,
            effective_size(pairs, whole, part_squares, products, whole_squares) AS size
        FROM lines JOIN sources USING (source) LEFT JOIN counted USING (source, target)
        WHERE target IN (SELECT unnest([source, target]) FROM counted)
    )
"""
# A language's linking domains are counted in the evidence, which holds the top hosts of each of its pairs.
_THIN_SOURCES = f"""
    WITH evidence AS (
        SELECT source, count(DISTINCT domain) AS domains
        FROM {{hosts_with_domains}} WHERE side = 'linking' GROUP BY source
    )
    SELECT source FROM {{pairs}} pair JOIN evidence USING (source) GROUP BY source
    HAVING greatest(max(pair.domains), max(evidence.domains)) < {THIN_DOMAINS}
        OR 100 * max(round(top_target_share * pairs / 100)) >= {THIN_TOP_TARGET_SHARE} * sum(pairs)
"""
# No sum comes early, since the largest dataset would decide it alone.
_EVIDENCE = (
    "count(pairs)",
    "count(*) FILTER (NOT thin AND pairs > 0)",
    "count(*) FILTER (pairs > 0)",
    "min(nullif(pairs, 0))",
    "sum(pairs)",
)
_HAS_REGIONS = Query("SELECT 1 FROM languages WHERE contains(language, '-') LIMIT 1")

_SHARE = Measure(
    replace(
        LANGUAGE_PAIRS.column("pair_share"),
        description="Of the linking language's links to hosts of known language in {}, the share that goes to the "
        "linked language.",
    ),
    replace(
        LANGUAGE_PAIRS.column("pairs"),
        description="The links in {}. All links between the same two hosts count as one.",
    ),
    "link",
    "share of the linking language's links",
)


@dataclass(frozen=True)
class PairTrending(Trending):
    source: str = language_field("Links from", "Only pairs from this language.")
    target: str = language_field("Links to", "Only pairs to this language.")
    linking: str = linking_field()


@dataclass(frozen=True)
class PairComparing(Comparing):
    linking: str = linking_field()


class LanguagePairs(Topic):
    own_table = LANGUAGE_PAIRS
    chart_name = "language"
    nouns = Nouns("language pair", "language pairs")
    notable_nouns = Nouns("pair of different languages", "pairs of different languages")
    keys = (SOURCE, TARGET)
    measures = (_SHARE,)
    filters = chart_options = PairTrending
    comparing = PairComparing
    is_of_links = True

    gap_means = "Empty if the dataset lacks either."
    thin_means = (
        f"A zero is thin if its language has fewer than {THIN_ZERO_LINKS} links, or they are thin when taken together."
    )
    is_thin_by_line = True
    compares_gaps = False

    standing = f"(source != target, {', '.join(f'{one} OVER (PARTITION BY source, target)' for one in _EVIDENCE)})"
    trend_order_means = "Pairs of different languages with the most evidence come first."
    comparison_order = "least(pairs, other_pairs) DESC, pairs + other_pairs DESC"
    comparison_order_means = "Pairs of different languages are in order of their links in the dataset that has fewer."

    of_whole = "source"

    def require(self, build: OpenBuild, filters: PairTrending | PairComparing | None = None) -> None:
        build.require(HAS_LANGUAGES)
        evidence = ["pair_hosts", "hosts"] if build.has(HAS_PAGES) else []
        build.require_products([*LANGUAGE_PAIRS.reads, *evidence, *["grouped_pairs"] * has_intervals(build)])
        if filters and filters.linking:
            Way(filters.linking).require(build)

    def settled(self, series: Series, filters: PairTrending | PairComparing) -> Series:
        return replace(series, way=filters.linking or Way.usual_for([point.build for point in series.answering]))

    def own_rows(self, row: Row, series: Series, filters: PairTrending) -> tuple[str, dict[str, str]]:
        table, values = super().own_rows(row, series, filters)
        is_usual = all(Way.usual_for([point.build]) == series.way for point in series.answering)
        return table, values if is_usual else values | {"linking": series.way}

    def lines(self, series: Series, filters: PairTrending) -> Iterator[Row]:
        way = Way(series.way)
        for build in series.answering_builds.values():
            asked = Ends(filters.source, filters.target).condition(build).applied_to(way.of("language_pairs"))
            rows = fetch_once(build, replace(asked, sql=f"SELECT {_ends(series)} FROM ({asked.sql})"))
            unread = _unread_sources(build, way)
            yield from (row for row in rows if row["source"] not in unread)

    def figures(self, series: Series, build: OpenBuild, filters: PairTrending) -> Query:
        way = Way(series.way)
        sql = _FIGURES.format(ends=_ends(series), pairs=way.of("language_pairs"), spreads=way.of("pair_spreads"))
        return Query(sql, {"unread": _unread_sources(build, way), "thin": _thin_sources(build, way)})

    def wholes(self, series: Series) -> str:
        grouped = Way(series.way).of("grouped_pairs")
        return f"SELECT source AS of_whole, domain_group, sum(pairs)::BIGINT AS whole FROM {grouped} GROUP BY ALL"

    def parts(self, series: Series, build: OpenBuild) -> str:
        return f"SELECT source, target, domain_group, pairs AS part FROM {Way(series.way).of('grouped_pairs')}"

    def caveats(self, series: Series) -> Iterator[str]:
        builds = series.answering_builds.values()
        if any(build.has(HAS_PAGES) for build in builds):
            yield Way(series.way).in_words
        regional = [label for label, build in series.answering_builds.items() if fetch_once(build, _HAS_REGIONS)]
        if regional and series.joins_regions:
            yield "A language's regional forms count as one."
        elif 0 < len(regional) < len(builds):
            yield f"Only {listed(regional)} can tell a language's regions apart, so those have lines of their own."
        if len({build.has(HAS_PAGES) for build in builds if build.has(HAS_LINKS)}) > 1:
            yield "A web graph has links of every kind, such as images and scripts, where pages give hyperlinks only."
        yield from _coverages(series)
        if any(map(paper.is_the_papers, builds)):
            yield paper.CAVEAT

    def doubts(self, row: Mapping[str, Any], builds: Sequence[OpenBuild]) -> list[Doubt]:
        is_suspect = paper.is_suspect(row) and any(map(paper.is_the_papers, builds))
        return thin_doubts(row) + [paper.CHARSET_ERROR] * is_suspect

    def name(self, row: Row, between: str = "→") -> str:
        return pair_name(row, between)

    def subject(self, filters: PairTrending, names: Sequence[str]) -> str:
        codes = {"from": filters.source, "to": filters.target}
        ends = [f"{word} {language_name(code)}" for word, code in codes.items() if code]
        return sentences("Links", *ends) if ends else ""

    def is_notable(self, row: Row) -> bool:
        """A language's links to itself would dwarf the rest."""
        return bool(row["source"] != row["target"])


PAIRS = LanguagePairs()


def _ends(series: Series) -> str:
    without_regions = "split_part(source, '-', 1) AS source, split_part(target, '-', 1) AS target"
    return without_regions if series.joins_regions else "source, target"


def _unread_sources(build: OpenBuild, way: Way) -> list[str]:
    """The languages that have pairs, but only from pages that were chosen for being in another."""
    if build.has(HAS_OTHER_LANGUAGES):
        return []
    sources = fetch_once(build, Query(f"SELECT DISTINCT source FROM {way.of('language_pairs')}"))
    return sorted({row["source"] for row in sources}.difference(read_languages(build, way)))


def _thin_sources(build: OpenBuild, way: Way) -> list[str]:
    """The languages whose pairs, taken together, are too thin to be the denominator of a zero."""
    hosts = way.of("pair_hosts") + " JOIN hosts USING (host)" * build.has(HAS_PAGES)  # a web graph's has them
    query = Query(_THIN_SOURCES.format(hosts_with_domains=hosts, pairs=way.of("language_pairs")))  # it reads every host
    return sorted(row["source"] for row in fetch_once(build, query)) if build.has(HAS_LINKS) else []


def _coverages(series: Series) -> Iterator[str]:
    """In few sentences, however many datasets there are."""
    known, mixed, lacking = [], [], defaultdict(list)
    for label, build in series.answering_builds.items():
        if shares := coverage_of(build, Way(series.way)):
            known.append(f"{percent(shares[0])} in {label}")
            mixed.append(percent(shares[1]))
        else:
            lacking[coverage_caveat(build)].append(label)
    yield from (f"{listed(labels)}: {caveat}" for caveat, labels in lacking.items())
    if known:
        lead = "Coverage, the links that lead to a host of known language"
        yield f"{lead}: {listed(known)}. To multilingual hosts: {listed(mixed)}."
