-- A row is one way in which script tags name their source.
-- version: 1
-- split: domain
-- sums: pages, domains
-- order: pages DESC

WITH once_for_each_layout AS (
    SELECT DISTINCT protocol, layout
    FROM scripts.script_tags
)

SELECT protocol, sum(pages) AS pages, count(DISTINCT domain) AS domains
FROM once_for_each_layout
JOIN scripts.layouts USING (layout)
GROUP BY protocol
