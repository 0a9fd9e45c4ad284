-- A row is one external script, by its URL without port or query.
-- version: 1
-- split: domain
-- sums: pages, domains
-- order: pages DESC

WITH once_for_each_layout AS (
    SELECT DISTINCT url, layout, domain, pages
    FROM scripts.loads
    WHERE url IS NOT NULL
)

SELECT url, sum(pages) AS pages, count(DISTINCT domain) AS domains
FROM once_for_each_layout
GROUP BY url
