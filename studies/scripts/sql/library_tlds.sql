-- A row is one library on the pages of one top-level domain.
-- version: 1
-- split: domain
-- sums: pages, domains
-- order: pages DESC

SELECT library, split_part(domain, '.', -1) AS tld, sum(pages) AS pages, count(*) AS domains
FROM scripts.domain_libraries
GROUP BY library, tld
