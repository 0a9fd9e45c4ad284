-- A row is one group of crawled domains.
-- version: 1

SELECT domain_group, sum(pages) AS pages, sum(pages * pages) AS whole_squares
FROM crawl.crawled_domains
GROUP BY domain_group
