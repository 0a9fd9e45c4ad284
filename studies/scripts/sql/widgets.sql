-- A row is one service that inline code loads.
-- version: 2
-- counts: widget, category

SELECT DISTINCT library AS widget, category, layout, domain, pages
FROM scripts.loads
WHERE is_widget
