-- A row is one library.
-- version: 1
-- split: domain
-- sums: pages, domains
-- order: pages DESC

SELECT library, category, sum(pages) AS pages, count(*) AS domains
FROM scripts.domain_libraries
GROUP BY library, category
