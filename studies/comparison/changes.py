"""The intervals of two datasets' shares, and of the change between them."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import pyarrow as pa

from studies.builds.reader import OpenBuild
from studies.comparison.basis import TwoBuilds
from studies.tables.declaration import Query
from studies.tables.intervals import bounds_sql, has_intervals, interval_caveats, predates_intervals
from studies.tables.reading import fetch_columns

# A group's residual is how far it is from its dataset's share. Only shared domains tie two datasets' residuals, apart
# from the chance of two domains in one group. Most groups have no part, so each sum is taken term by term.
_CORRELATIONS = """
    WITH parts AS (
        SELECT {key}, domain_group, coalesce(one.part, 0)::DOUBLE AS y1, coalesce(two.part, 0)::DOUBLE AS y2
        FROM ({parts}) AS one FULL JOIN their_parts AS two USING ({key}, domain_group)
    ),
    wholes AS (
        SELECT of_whole, domain_group, coalesce(one.whole, 0)::DOUBLE AS x1, coalesce(two.whole, 0)::DOUBLE AS x2
        FROM ({wholes}) AS one FULL JOIN their_wholes AS two USING (of_whole, domain_group)
    ),
    whole_sums AS (
        SELECT of_whole, sum(x1) AS n1, sum(x2) AS n2, sum(x1 * x1) AS x1x1, sum(x1 * x2) AS x1x2, sum(x2 * x2) AS x2x2
        FROM wholes GROUP BY of_whole
    ),
    sums AS (
        SELECT {key}, sum(y1) / nullif(n1, 0) AS p1, sum(y2) / nullif(n2, 0) AS p2,
            sum(y1 * y2) - p2 * sum(y1 * x2) - p1 * sum(x1 * y2) + p1 * p2 * x1x2 AS together,
            sum(y1 * y1) - 2 * p1 * sum(y1 * x1) + p1 * p1 * x1x1 AS first,
            sum(y2 * y2) - 2 * p2 * sum(y2 * x2) + p2 * p2 * x2x2 AS second
        FROM (SELECT *, {of_whole} AS of_whole FROM parts)
        JOIN wholes USING (of_whole, domain_group) JOIN whole_sums USING (of_whole)
        GROUP BY {key}, n1, n2, x1x1, x1x2, x2x2
    )
    SELECT {key}, greatest(-1, least(1, together / sqrt(first * second))) AS correlation
    FROM sums WHERE first > 1e-6 AND second > 1e-6
"""

# A web graph or an import has no sampling error, so it adds no margin.
_WITH_INTERVALS = f"""
    WITH bounded AS (
        SELECT *, {bounds_sql("share", "size")}, {bounds_sql("other_share", "other_size")} FROM ({{rows}})
    )
    SELECT *,
        CASE WHEN $is_bounded THEN change - joint_margin(
            coalesce(share_high - share, 0), coalesce(other_share - other_share_low, 0), correlation
        ) END AS change_low,
        CASE WHEN $is_bounded THEN change + joint_margin(
            coalesce(share - share_low, 0), coalesce(other_share_high - other_share, 0), correlation
        ) END AS change_high
    FROM ({{correlated}})
"""


def with_intervals(
    rows: Query, both: TwoBuilds, key: str, of_whole: str, parts: Callable[[OpenBuild], str], wholes: str
) -> Query:
    """`rows` has `share`, `other_share`, `change`, and each share's effective `size` and `other_size`.

    A build's `parts` gives each `key`'s `part` by `domain_group`, and `wholes` gives the `whole` of each `of_whole`.
    """
    frames: dict[str, pa.Table] = {}
    correlated = "SELECT *, 0 AS correlation FROM bounded"
    if has_intervals(both.build) and has_intervals(both.second):
        frames = {
            name: fetch_columns(both.second, Query(f"{sql} ORDER BY ALL"))
            for name, sql in {"their_parts": parts(both.second), "their_wholes": wholes}.items()
        }
        correlations = _CORRELATIONS.format(key=key, of_whole=of_whole, parts=parts(both.build), wholes=wholes)
        correlated = f"""
            SELECT bounded.*, coalesce(correlation, 0) AS correlation
            FROM bounded LEFT JOIN ({correlations}) USING ({key})
        """
    return replace(
        rows,
        sql=_WITH_INTERVALS.format(rows=rows.sql, correlated=correlated),
        arguments={**rows.arguments, "is_bounded": is_bounded(both)},
        frames={**rows.frames, **frames},
    )


def is_bounded(both: TwoBuilds) -> bool:
    """Whether a change between them has an interval."""
    return not _too_old(both) and any(map(has_intervals, both.builds()))


def is_as_counted(both: TwoBuilds) -> bool:
    """Neither is a sample, so a difference between them is a fact about their sites."""
    return not (_too_old(both) or both.build.manifest.is_sample or both.second.manifest.is_sample)


def change_caveats(both: TwoBuilds, *, of_links: bool = False) -> Iterator[str]:
    if "change_low" not in both.build.manifest.columns.get("compare-libraries", {}):
        return
    for build in _too_old(both):
        yield f"A change has no interval until {build.name} is reindexed."
    with_margins = [build for build in (both.build, both.second) if has_intervals(build)]
    yield from interval_caveats(*with_margins, of_links=of_links)
    if len(with_margins) == 1 and not _too_old(both):
        yield f"The interval of a change has only the margin of {with_margins[0].name}."


def _too_old(both: TwoBuilds) -> list[OpenBuild]:
    return [build for build in (both.build, both.second) if predates_intervals(build)]
