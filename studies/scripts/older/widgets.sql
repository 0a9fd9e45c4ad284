-- Version 1 calls a widget a library.
-- version: 2
-- from: widgets 1

SELECT library AS widget, category, pages, domains
FROM stored.widgets
