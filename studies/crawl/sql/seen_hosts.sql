-- A row is one host that was crawled or linked to, with a domain that it was seen under.
-- version: 1

WITH sightings AS (
    SELECT host, domain, pages FROM crawl.crawled_hosts
    UNION ALL
    SELECT target_host, target_domain, 0 FROM crawl.named_host_links
)

SELECT host, domain, sum(pages) AS pages
FROM sightings
GROUP BY host, domain
