-- A row is one library loaded in one way: by a tag, by a deferred script or by inline code.
-- version: 1
-- split: domain
-- sums: pages, domains
-- order: pages DESC

WITH once_for_each_layout AS (
    SELECT DISTINCT library, how, layout, domain, pages
    FROM scripts.loads
    WHERE library IS NOT NULL
)

SELECT library, how, sum(pages) AS pages, count(DISTINCT domain) AS domains
FROM once_for_each_layout
GROUP BY library, how
