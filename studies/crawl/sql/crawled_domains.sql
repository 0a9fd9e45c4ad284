-- A row is one crawled domain, in one of 4,096 groups. It has the same group in every dataset, so the groups' totals
-- show how far two datasets move together, at a size that does not grow with theirs.
-- version: 1
-- split: domain

SELECT domain, left(md5(domain), 3) AS domain_group, sum(pages) AS pages
FROM crawl.crawled_hosts
GROUP BY domain
