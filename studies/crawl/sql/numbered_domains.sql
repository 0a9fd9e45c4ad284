-- A row is one domain that was crawled or linked to.
-- version: 1

WITH domains AS (
    SELECT domain, sum(pages) AS pages
    FROM crawl.seen_hosts
    GROUP BY domain
)

-- Numbers follow the alphabet, so that they do not depend on the order in which anything was read.
SELECT
    CAST(row_number() OVER (ORDER BY domain) - 1 AS INTEGER) AS domain_id,
    domain,
    pages
FROM domains
