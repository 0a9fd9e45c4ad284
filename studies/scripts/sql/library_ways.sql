-- A row is one library loaded in one way: a value of `how`.
-- version: 1
-- counts: library, how

SELECT DISTINCT library, how, layout, domain, pages
FROM scripts.loads
WHERE library IS NOT NULL
