-- A row is one link from a host to a host on another domain, by their names.
-- version: 1
-- split: domain

WITH page_links AS (
    SELECT shard, page, host, unnest(links) AS link
    FROM recipe.page_tables
)

SELECT
    host,
    link.host AS target_host,
    link.domain AS target_domain,
    min(page) AS example,
    list_distinct(array_agg(shard)) AS shards
FROM page_links
GROUP BY host, link.host, link.domain
