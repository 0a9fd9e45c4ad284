-- A row is one host that was crawled or linked to.
-- version: 1

WITH hosts AS (
    -- Shards that were read under different suffix lists can disagree about a host's domain.
    SELECT host, left(host, 3) AS prefix, min(domain) AS domain, sum(pages) AS pages
    FROM crawl.seen_hosts
    GROUP BY host
),

-- As in numbered_domains.
prefixes AS (
    SELECT prefix, sum(count(*)) OVER (ORDER BY prefix) - count(*) AS earlier
    FROM hosts
    GROUP BY prefix
)

SELECT
    CAST(earlier + row_number() OVER (PARTITION BY prefix ORDER BY host) - 1 AS INTEGER) AS host_id,
    host,
    domain_id,
    domain,
    hosts.pages
FROM hosts
JOIN prefixes USING (prefix)
JOIN crawl.numbered_domains USING (domain)
