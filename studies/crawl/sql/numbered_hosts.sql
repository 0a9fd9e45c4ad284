-- A row is one host that was crawled or linked to.
-- version: 1

WITH hosts AS (
    -- Shards that were read under different suffix lists can disagree about a host's domain.
    SELECT host, min(domain) AS domain, sum(pages) AS pages
    FROM crawl.seen_hosts
    GROUP BY host
)

SELECT
    CAST(row_number() OVER (ORDER BY host) - 1 AS INTEGER) AS host_id,
    host,
    domain_id,
    domain,
    hosts.pages
FROM hosts
JOIN crawl.numbered_domains USING (domain)
