-- A row is one language, with the domains that have a page in it.
-- version: 1

SELECT language AS source, count(DISTINCT domain_id) AS source_domains
FROM crawl.crawled_hosts
JOIN crawl.numbered_hosts USING (host)
GROUP BY language
