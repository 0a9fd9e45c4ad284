-- A row is one service that inline code loads.
-- version: 2
-- split: domain
-- sums: pages, domains
-- order: pages DESC

WITH once_for_each_layout AS (
    SELECT DISTINCT library AS widget, category, layout, domain, pages
    FROM scripts.loads
    WHERE is_widget
)

SELECT widget, category, sum(pages) AS pages, count(DISTINCT domain) AS domains
FROM once_for_each_layout
GROUP BY widget, category
