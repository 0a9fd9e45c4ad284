-- A row is one pair of languages, with the counts that its measures are made from.
-- version: 1
-- again: by_page

WITH linked AS (
    SELECT source, target, sum(pairs) AS pairs, count(*) AS domains
    FROM languages.domain_pairs
    GROUP BY source, target
),

top_targets AS (
    SELECT source, target, max(pairs) AS top_target_pairs
    FROM languages.pair_hosts
    WHERE side = 'linked'
    GROUP BY source, target
)

SELECT source, target, pairs, domains, source_domains, top_target_pairs
FROM linked
JOIN languages.source_domains USING (source)
JOIN top_targets USING (source, target)
