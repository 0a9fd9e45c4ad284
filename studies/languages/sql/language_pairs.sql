-- A row is one pair of a linking and a linked language, with its measures.
-- version: 1
-- again: by_page

WITH sources AS (
    SELECT
        source AS language,
        sum(pairs) AS outgoing,
        sum(if(source = target, pairs, 0)) AS within
    FROM languages.pair_counts
    GROUP BY source
),

totals AS (
    SELECT
        counts.*,
        sum(pairs) OVER () AS all_pairs,
        sum(pairs) OVER (PARTITION BY source) AS source_pairs,
        sum(pairs) OVER (PARTITION BY target) AS target_pairs,
        if(source = target, 0, coalesce(outgoing, 0)) AS from_target,
        if(source = target, 0, coalesce(within, 0)) AS within_target
    FROM languages.pair_counts AS counts
    LEFT JOIN sources ON sources.language = target
),

-- Lift compares a pair with those whose source is neither of its two languages.
baselines AS (
    SELECT
        *,
        CAST(all_pairs - source_pairs - from_target AS DOUBLE) AS others,
        CAST(target_pairs - pairs - within_target AS DOUBLE) AS others_to_target
    FROM totals
)

SELECT
    source,
    target,
    pairs,
    source_pairs,
    100 * pairs / source_pairs AS pair_share,
    domains,
    source_domains,
    100 * domains / source_domains AS domain_share,
    (pairs * others) / nullif(source_pairs * others_to_target, 0) AS lift,
    100 * top_target_pairs / pairs AS top_target_share,
    domains < $thin_domains OR 100 * top_target_pairs / pairs >= $thin_top_target_share AS thin
FROM baselines
