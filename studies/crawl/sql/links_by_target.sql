-- A row is one link from a domain to another. This copy lets a domain's page find its in-links without a scan.
-- version: 1
-- order: target

SELECT source, target, pages
FROM crawl.links
