-- A row is one top-level domain.
-- version: 1

WITH domains AS (
    SELECT split_part(domain, '.', -1) AS tld, pages FROM crawl.numbered_domains
)

SELECT tld, sum(pages) AS pages
FROM domains
GROUP BY tld
