-- A row is one library in one group of domains.
-- version: 1
-- split: domain
-- sums: pages, src_pages

SELECT library, domain_group, sum(pages) AS pages, sum(src_pages) AS src_pages
FROM scripts.domain_libraries
GROUP BY library, domain_group
