-- A row is one library in one version, or in none that is stated.
-- version: 1
-- split: domain
-- sums: pages, domains
-- order: pages DESC

WITH once_for_each_layout AS (
    SELECT DISTINCT library, version, layout, domain, pages
    FROM scripts.loads
    WHERE library IS NOT NULL
)

SELECT library, version, sum(pages) AS pages, count(DISTINCT domain) AS domains
FROM once_for_each_layout
GROUP BY library, version
