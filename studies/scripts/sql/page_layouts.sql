-- A row is one page with its layout.
-- version: 1

SELECT page, layout
FROM scripts.alike_pages
