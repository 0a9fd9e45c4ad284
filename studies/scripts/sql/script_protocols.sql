-- A row is one way in which script tags name their source.
-- version: 1
-- split: domain
-- sums: pages, domains
-- order: pages DESC

WITH once_for_each_layout AS (
    SELECT DISTINCT protocol, layout, domain, pages
    FROM scripts.loads
    WHERE protocol IS NOT NULL
)

SELECT protocol, sum(pages) AS pages, count(DISTINCT domain) AS domains
FROM once_for_each_layout
GROUP BY protocol
