-- A row is one library on the pages of one top-level domain.
-- version: 1
-- split: domain
-- sums: pages, domains
-- order: pages DESC

WITH once_for_each_layout AS (
    SELECT DISTINCT library, tld, layout, domain, pages
    FROM scripts.loads
    WHERE library IS NOT NULL
)

SELECT library, tld, sum(pages) AS pages, count(DISTINCT domain) AS domains
FROM once_for_each_layout
GROUP BY library, tld
