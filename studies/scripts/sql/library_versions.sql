-- A row is one library in one version, or in none that is stated.
-- version: 1
-- counts: library, version

SELECT DISTINCT library, version, layout, domain, pages
FROM scripts.loads
WHERE library IS NOT NULL
