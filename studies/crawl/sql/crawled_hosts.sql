-- A row is one crawled host with one language of its pages.
-- version: 1
-- split: domain

SELECT
    host,
    domain,
    language,
    count(*) AS pages,
    list_distinct(array_agg(shard)) AS shards
FROM recipe.page_tables
GROUP BY host, domain, language
