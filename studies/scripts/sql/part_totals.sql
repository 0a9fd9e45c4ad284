-- A row is one part of the pages, as in part_sets.
-- version: 1
-- split: domain
-- sums: pages, domains

SELECT language AS part, sum(pages) AS pages, count(DISTINCT domain) AS domains
FROM scripts.layouts
GROUP BY language
UNION ALL
SELECT '.' || tld, sum(pages), count(DISTINCT domain)
FROM scripts.layouts
GROUP BY tld
