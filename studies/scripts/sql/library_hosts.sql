-- A row is one library from one external host, or from the page's own domain.
-- version: 1
-- split: domain
-- sums: pages, domains
-- order: pages DESC

WITH once_for_each_layout AS (
    SELECT DISTINCT library, if(external, host, NULL) AS host, layout, domain, pages
    FROM scripts.loads
    WHERE library IS NOT NULL AND host IS NOT NULL
)

SELECT library, host, sum(pages) AS pages, count(DISTINCT domain) AS domains
FROM once_for_each_layout
GROUP BY library, host
