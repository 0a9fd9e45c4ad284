-- The one row holds the totals of the crawl.
-- version: 1

SELECT
    (SELECT count(*) FROM crawl.pages) AS pages,
    (SELECT sum(invalid_links) FROM crawl.pages) AS invalid_links,
    (SELECT count(*) FROM crawl.numbered_hosts) AS hosts,
    (SELECT count(*) FROM crawl.numbered_hosts WHERE pages > 0) AS crawled_hosts,
    (SELECT count(*) FROM crawl.numbered_domains) AS domains,
    (SELECT count(*) FROM crawl.numbered_domains WHERE pages > 0) AS crawled_domains,
    (SELECT count(*) FROM crawl.host_links) AS host_links,
    (SELECT count(*) FROM crawl.links) AS links
