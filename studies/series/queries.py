"""The figures of a series' points: under each other for a trend, and side by side for a comparison."""

import pyarrow as pa

from studies.series.basis import Series, Trending
from studies.series.topic import Topic
from studies.tables.declaration import Query, Row
from studies.tables.intervals import has_intervals
from studies.tables.reading import fetch_columns, fetch_once

# There is a row for every line and every point, so a gap is a row too.
_OVER_TIME = """
    WITH measured AS (FROM figures WHERE {share} IS NOT NULL)
    FROM (FROM points, (SELECT DISTINCT {key} FROM measured)) LEFT JOIN measured USING (position, {key})
"""

# A web graph or an import has no sampling error, so it adds no margin.
_SIDE_BY_SIDE = """
    WITH compared AS (
        SELECT {key}, one.{count}, two.{count} AS other_{count}, one.thin OR two.thin AS thin,
            one.{share} AS share, one.{share}_low AS share_low, one.{share}_high AS share_high,
            two.{share} AS other_share, two.{share}_low AS other_share_low, two.{share}_high AS other_share_high,
            other_share - share AS change
        FROM (FROM figures WHERE position = 0) AS one {join} (FROM figures WHERE position = 1) AS two USING ({key})
    )
    SELECT *,
        CASE WHEN $has_intervals THEN change - joint_margin(
            coalesce(share_high - share, 0), coalesce(other_share - other_share_low, 0), coalesce(correlation, 0)
        ) END AS change_low,
        CASE WHEN $has_intervals THEN change + joint_margin(
            coalesce(share - share_low, 0), coalesce(other_share_high - other_share, 0), coalesce(correlation, 0)
        ) END AS change_high
    FROM compared LEFT JOIN correlations USING ({key})
"""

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
    FROM sums WHERE first > 1e-6 AND second > 1e-6 ORDER BY ALL
"""


def over_time(topic: Topic, series: Series, filters: Trending, points: pa.Table) -> Query:
    """`points` has what the rows say of each point, by its `position`."""
    sql = _OVER_TIME.format(key=topic.key_sql, share=topic.measures[0].share.name)
    return Query(
        f"SELECT *, {topic.standing} AS standing FROM ({sql})",
        frames={"points": points, "figures": _figures(topic, series, filters)},
    )


def side_by_side(topic: Topic, both: Series) -> Query:
    measure, join = topic.measures[0], "FULL JOIN" if topic.compares_gaps else "JOIN"
    sql = _SIDE_BY_SIDE.format(key=topic.key_sql, share=measure.share.name, count=measure.count.name, join=join)
    schema = pa.schema({column.name: column.arrow_type for column in topic.keys} | {"correlation": pa.float64()})
    correlations = pa.Table.from_pylist(_correlations(topic, both), schema)
    frames = {"figures": _figures(topic, both, topic.filters()), "correlations": correlations}
    return Query(sql, {"has_intervals": both.has_intervals}, frames)


def _correlations(topic: Topic, both: Series) -> list[Row]:
    """They take most of a comparison's time, and its page, its chart and its files all need them."""
    one, two = both.builds()
    if not (has_intervals(one) and has_intervals(two)):
        return []
    theirs = {"their_parts": topic.parts(both, two), "their_wholes": topic.wholes(both)}
    frames = {name: fetch_columns(two, Query(f"{sql} ORDER BY ALL")) for name, sql in theirs.items()}
    ours = {
        "key": topic.key_sql,
        "of_whole": topic.of_whole,
        "parts": topic.parts(both, one),
        "wholes": topic.wholes(both),
    }
    return fetch_once(one, Query(_CORRELATIONS.format(**ours), frames=frames))


def _figures(topic: Topic, series: Series, filters: Trending) -> pa.Table:
    """Each point's own, for the lines that any of them has."""
    keys = pa.schema({column.name: column.arrow_type for column in topic.keys})
    lines = pa.Table.from_pylist(list(topic.lines(series, filters)), keys).group_by(keys.names).aggregate([])
    frames = []
    for position, point in enumerate(series.points):
        if not point.absence:
            own = topic.figures(series, point.build, filters)
            sql = f"SELECT {position:d} AS position, * FROM ({own.sql}) ORDER BY ALL"
            frames.append(fetch_columns(point.build, Query(sql, own.arguments, {**own.frames, "lines": lines})))
    return pa.concat_tables(frames, promote_options="permissive")  # an older build may store narrower numbers
