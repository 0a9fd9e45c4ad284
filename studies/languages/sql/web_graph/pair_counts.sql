-- A row is one pair of languages in a web graph, with the counts that its measures are made from.
-- version: 1

WITH linked AS (
    SELECT source, target, count AS pairs, domains FROM languages.graph_tallies WHERE kind = 'language pair'
),

linking AS (
    SELECT source, domains AS source_domains FROM languages.graph_tallies WHERE kind = 'language'
),

-- Only known languages have top hosts, so the join leaves out the others.
top_targets AS (
    SELECT source, target, max(count) AS top_target_pairs
    FROM languages.graph_tallies
    WHERE kind = 'linked'
    GROUP BY source, target
)

SELECT source, target, pairs, domains, source_domains, top_target_pairs
FROM linked
JOIN linking USING (source)
JOIN top_targets USING (source, target)
