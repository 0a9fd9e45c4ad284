-- A row is one language, with its size in a web graph.
-- version: 1

WITH host_counts AS (
    SELECT source AS language, sum(count) AS hosts
    FROM languages.graph_tallies
    WHERE kind = 'language' AND count > 0
    GROUP BY source
),

coverages AS (
    SELECT
        source AS language,
        100 * sum(if(target NOT IN ('und', 'mul'), count, 0)) / sum(count) AS coverage,
        100 * sum(if(target = 'mul', count, 0)) / sum(count) AS mixed_share,
        100 * sum(if(target = 'und', count, 0)) / sum(count) AS unknown_share
    FROM languages.graph_tallies
    WHERE kind = 'language pair'
    GROUP BY source
)

SELECT language, CAST(NULL AS BIGINT) AS pages, hosts, coverage, mixed_share, unknown_share
FROM host_counts
LEFT JOIN coverages USING (language)
