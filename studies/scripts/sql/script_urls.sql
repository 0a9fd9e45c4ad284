-- A row is one external script, by its URL without port or query.
-- version: 1
-- counts: url

SELECT DISTINCT url, layout, domain, pages
FROM scripts.loads
WHERE url IS NOT NULL
