-- A row is one page with its layout.
-- version: 1

SELECT page, layout
FROM scripts.laid_out_pages
