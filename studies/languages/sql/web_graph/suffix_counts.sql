-- A row is one pair of top-level domains in a web graph, with the counts that its measures are made from.
-- version: 1

WITH linked AS (
    SELECT source, target, count AS pairs, domains FROM languages.graph_tallies WHERE kind = 'suffix pair'
),

linking AS (
    SELECT source, domains AS source_domains FROM languages.graph_tallies WHERE kind = 'suffix'
),

to_platforms AS (
    SELECT source, target, count FROM languages.graph_tallies WHERE kind = 'to platforms'
)

SELECT source, target, pairs, domains, source_domains, coalesce(count, 0) AS platform_pairs
FROM linked
JOIN linking USING (source)
LEFT JOIN to_platforms USING (source, target)
