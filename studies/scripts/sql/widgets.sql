-- A row is one service that inline code loads.
-- version: 2
-- parts: widget, category

SELECT DISTINCT library AS widget, category, layout, domain, language, pages
FROM scripts.loads
WHERE is_widget
