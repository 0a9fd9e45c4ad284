"""The language pairs of two datasets, side by side."""

from studies.builds.needs import HAS_LINKS, HAS_PAGES
from studies.builds.reader import OpenBuild
from studies.comparison.basis import TwoBuilds
from studies.comparison.changes import with_intervals
from studies.crawl.needs import HAS_LANGUAGES, HAS_OTHER_LANGUAGES
from studies.languages.limits import THIN_DOMAINS, THIN_TOP_TARGET_SHARE, THIN_ZERO_LINKS
from studies.languages.measured import read_languages
from studies.tables.declaration import Query
from studies.tables.intervals import has_intervals
from studies.tables.reading import fetch_columns, fetch_once

# Detectors know no regions, so an import's zh-CN and zh-TW are compared as one language. An import names no
# domains either, but its pairs cannot come from more domains than there are pairs.
_WITHOUT_REGIONS = f"""
    SELECT *, sum(pairs) OVER (PARTITION BY source)::BIGINT AS source_pairs, 100 * pairs / source_pairs AS pair_share
    FROM (
        SELECT split_part(source, '-', 1) AS source, split_part(target, '-', 1) AS target,
            sum(pairs)::BIGINT AS pairs, coalesce(bool_and(thin), sum(pairs) < {THIN_DOMAINS}) AS thin,
            max(part_squares) AS part_squares, max(products) AS products, max(whole_squares) AS whole_squares
        FROM language_pairs JOIN pair_spreads USING (source, target) GROUP BY 1, 2
    ) ORDER BY ALL
"""
_SOURCES = "SELECT DISTINCT source, source_pairs AS {0}_whole, whole_squares AS {0}_squares FROM {0}"
_PARTS = "SELECT source, target, domain_group, pairs AS part FROM grouped_pairs"
_WHOLES = "SELECT source AS of_whole, domain_group, sum(pairs)::BIGINT AS whole FROM grouped_pairs GROUP BY ALL"

_THIN_IMPORTED_SOURCES = (
    f"SELECT source FROM ({_WITHOUT_REGIONS}) GROUP BY source HAVING sum(pairs) < {THIN_ZERO_LINKS}"
)
# A language's linking domains are counted in the evidence, which holds the top hosts of each of its pairs.
_THIN_COUNTED_SOURCES = f"""
    WITH evidence AS (
        SELECT source, count(DISTINCT domain) AS domains
        FROM {{hosts_with_domains}} WHERE side = 'linking' GROUP BY source
    )
    SELECT source FROM language_pairs pair JOIN evidence USING (source) GROUP BY source
    HAVING sum(pairs) < {THIN_ZERO_LINKS}
        OR greatest(max(pair.domains), max(evidence.domains)) < {THIN_DOMAINS}
        OR 100 * max(round(top_target_share * pairs / 100)) >= {THIN_TOP_TARGET_SHARE} * sum(pairs)
"""


def require_pairs(build: OpenBuild) -> None:
    build.require(HAS_LANGUAGES)
    evidence = ["pair_hosts", "hosts"] if build.has(HAS_PAGES) else []
    groups = ["grouped_pairs"] if has_intervals(build) else []
    build.require_products(["language_pairs", "pair_spreads", *evidence, *groups])


def compared_pairs(both: TwoBuilds) -> Query:
    ours, theirs = both.build, both.second
    for build in (ours, theirs):
        require_pairs(build)
    # A language that one dataset does not know has no share there, which is not a share of zero.
    sql = f"""
        WITH ours AS ({_WITHOUT_REGIONS})
        SELECT source, target, coalesce(ours.pairs, 0) AS pairs, coalesce(theirs.pairs, 0) AS other_pairs,
            coalesce(ours.pair_share, 0) AS share, coalesce(theirs.pair_share, 0) AS other_share,
            other_share - share AS change,
            coalesce(ours.thin, list_contains($our_thin::VARCHAR[], source))
                OR coalesce(theirs.thin, list_contains($their_thin::VARCHAR[], source)) AS thin,
            {_size("ours")} AS size, {_size("theirs")} AS other_size
        FROM ours FULL JOIN theirs USING (source, target)
        JOIN ({_SOURCES.format("ours")}) USING (source) JOIN ({_SOURCES.format("theirs")}) USING (source)
        WHERE target IN (SELECT unnest([source, target]) FROM ours)
            AND target IN (SELECT unnest([source, target]) FROM theirs)
            AND NOT list_contains($unread::VARCHAR[], source)
    """
    thin = {"our_thin": thin_sources(ours), "their_thin": thin_sources(theirs)}
    unread = [*unread_sources(ours), *unread_sources(theirs)]
    rows = Query(sql, {**thin, "unread": unread}, {"theirs": fetch_columns(theirs, Query(_WITHOUT_REGIONS))})
    return with_intervals(rows, both, "source, target", "source", lambda _: _PARTS, _WHOLES)


def _size(side: str) -> str:
    sums = f"{side}.part_squares, {side}.products, {side}_squares"
    return f"effective_size(coalesce({side}.pairs, 0), {side}_whole, {sums})"


def unread_sources(build: OpenBuild) -> list[str]:
    """The languages that have pairs, but only from pages that were chosen for being in another."""
    if build.has(HAS_OTHER_LANGUAGES):
        return []
    sources = {row["source"] for row in fetch_once(build, Query("SELECT DISTINCT source FROM language_pairs"))}
    return sorted(sources.difference(read_languages(build)))


def thin_sources(build: OpenBuild) -> list[str]:
    """The languages whose pairs, taken together, are too few or too thin to be the denominator of a zero."""
    hosts = "pair_hosts JOIN hosts USING (host)" if build.has(HAS_PAGES) else "pair_hosts"  # a web graph's has them
    counted = _THIN_COUNTED_SOURCES.format(hosts_with_domains=hosts)
    query = Query(counted if build.has(HAS_LINKS) else _THIN_IMPORTED_SOURCES)
    return sorted(row["source"] for row in fetch_once(build, query))  # it reads every host
