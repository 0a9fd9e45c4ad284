-- A row is one linking domain with one pair of languages.
-- version: 1
-- again: by_page

WITH counted AS (
    SELECT source, target, domain_id, count(*) AS pairs
    FROM languages.labelled_links
    WHERE takes_part
    GROUP BY source, target, domain_id
)

SELECT source, target, domain_id, pairs, sum(pairs) OVER (PARTITION BY domain_id, source) AS source_pairs
FROM counted
