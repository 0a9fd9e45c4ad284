-- A row is one library on the pages of one top-level domain.
-- version: 1
-- counts: library, tld

SELECT DISTINCT library, tld, layout, domain, pages
FROM scripts.loads
WHERE library IS NOT NULL
