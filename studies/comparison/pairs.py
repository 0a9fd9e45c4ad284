"""The language pairs of two datasets, side by side."""

import pyarrow as pa

from studies.index.manifest import Need
from studies.index.versions import Index
from studies.languages.limits import THIN_DOMAINS, THIN_TOP_TARGET_SHARE
from studies.tables.declaration import Query
from studies.tables.reading import fetch, fetch_once

# Detectors know no regions, so an import's zh-CN and zh-TW are compared as one language. An import names no
# domains either, but its pairs cannot come from more domains than there are pairs.
_WITHOUT_REGIONS = f"""
    SELECT *, 100 * pairs / sum(pairs) OVER (PARTITION BY source) AS pair_share FROM (
        SELECT split_part(source, '-', 1) AS source, split_part(target, '-', 1) AS target,
            sum(pairs)::BIGINT AS pairs, coalesce(bool_and(thin), sum(pairs) < {THIN_DOMAINS}) AS thin
        FROM language_pairs GROUP BY 1, 2
    ) ORDER BY ALL
"""
_SCHEMA = pa.schema(
    {"source": pa.string(), "target": pa.string(), "pairs": pa.int64(), "pair_share": pa.float64(), "thin": pa.bool_()}
)

_THIN_IMPORTED_SOURCES = f"SELECT source FROM ({_WITHOUT_REGIONS}) GROUP BY source HAVING sum(pairs) < {THIN_DOMAINS}"
# A language's linking domains are counted in the evidence, which holds the top hosts of each of its pairs.
_THIN_COUNTED_SOURCES = f"""
    WITH evidence AS (
        SELECT source, count(DISTINCT domain) AS domains
        FROM {{hosts_with_domains}} WHERE side = 'linking' GROUP BY source
    )
    SELECT source FROM language_pairs pair JOIN evidence USING (source) GROUP BY source
    HAVING greatest(max(pair.domains), max(evidence.domains)) < {THIN_DOMAINS}
        OR 100 * max(round(top_target_share * pairs / 100)) >= {THIN_TOP_TARGET_SHARE} * sum(pairs)
"""


def compared_pairs(ours: Index, theirs: Index) -> Query:
    theirs.require(Need.LANGUAGES)
    for index in (ours, theirs):
        index.require_products(["language_pairs", *(["pair_hosts", "hosts"] if index.has(Need.PAGES) else [])])
    # A language that one dataset does not know has no share there, which is not a share of zero.
    sql = f"""
        WITH ours AS ({_WITHOUT_REGIONS})
        SELECT *, other_share - share AS change FROM (
            SELECT source, target, coalesce(ours.pairs, 0) AS pairs, coalesce(theirs.pairs, 0) AS other_pairs,
                coalesce(ours.pair_share, 0) AS share, coalesce(theirs.pair_share, 0) AS other_share,
                coalesce(ours.thin, list_contains($our_thin::VARCHAR[], source))
                    OR coalesce(theirs.thin, list_contains($their_thin::VARCHAR[], source)) AS thin
            FROM ours FULL JOIN theirs USING (source, target)
        )
        WHERE source IN (SELECT source FROM ours INTERSECT SELECT source FROM theirs)
            AND target IN (SELECT unnest([source, target]) FROM ours)
            AND target IN (SELECT unnest([source, target]) FROM theirs)
    """
    frames = {"theirs": pa.Table.from_pylist(fetch(theirs, Query(_WITHOUT_REGIONS)), _SCHEMA)}
    return Query(sql, {"our_thin": _thin_sources(ours), "their_thin": _thin_sources(theirs)}, frames)


def _thin_sources(index: Index) -> list[str]:
    """The languages whose pairs are thin even when taken together. They are the denominator of a zero."""
    hosts = "pair_hosts JOIN hosts USING (host)" if index.has(Need.PAGES) else "pair_hosts"  # a web graph's has them
    counted = _THIN_COUNTED_SOURCES.format(hosts_with_domains=hosts)
    query = Query(counted if index.has(Need.LINKS) else _THIN_IMPORTED_SOURCES)
    return sorted(row["source"] for row in fetch_once(index, query))  # it reads every host
