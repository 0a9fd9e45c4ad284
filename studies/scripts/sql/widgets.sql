-- A row is one service that inline code loads.
-- version: 2
-- split: domain
-- sums: pages, domains
-- order: pages DESC

WITH mentions AS (
    SELECT page, domain, unnest(inline) AS address FROM recipe.page_tables
)

SELECT library AS widget, category, count(DISTINCT page) AS pages, count(DISTINCT domain) AS domains
FROM mentions
JOIN scripts.recognised_inline USING (address)
GROUP BY library, category
