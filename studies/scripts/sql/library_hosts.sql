-- A row is one library from one external host, or from the page's own domain.
-- version: 1
-- counts: library, host

SELECT DISTINCT library, if(external, host, NULL) AS host, layout, domain, pages
FROM scripts.loads
WHERE library IS NOT NULL AND host IS NOT NULL
