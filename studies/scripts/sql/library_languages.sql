-- A row is one library on the pages of one language.
-- version: 1
-- counts: library, language

SELECT DISTINCT library, language, layout, domain, pages
FROM scripts.loads
WHERE library IS NOT NULL
