-- A row is one domain that was crawled or linked to.
-- version: 1

-- Numbers follow the alphabet, so that they do not depend on the order in which anything was read. They are given
-- prefix by prefix, since on Spark one window over all the domains would be one partition.
WITH domains AS (
    SELECT domain, left(domain, 3) AS prefix, sum(pages) AS pages
    FROM crawl.seen_hosts
    GROUP BY domain
),

prefixes AS (
    SELECT prefix, sum(count(*)) OVER (ORDER BY prefix) - count(*) AS earlier
    FROM domains
    GROUP BY prefix
)

SELECT
    CAST(earlier + row_number() OVER (PARTITION BY prefix ORDER BY domain) - 1 AS INTEGER) AS domain_id,
    domain,
    pages
FROM domains
JOIN prefixes USING (prefix)
