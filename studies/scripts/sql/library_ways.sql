-- A row is one library loaded in one way: by a tag, by a deferred script or by inline code.
-- version: 1
-- counts: library, how

SELECT DISTINCT library, how, layout, domain, pages
FROM scripts.loads
WHERE library IS NOT NULL
