-- The one row holds what decides whether a scaling study is possible.
-- version: 1

WITH sightings AS (
    SELECT unnest(shards) AS shard FROM crawl.shard_links
),

links_by_shard AS (
    SELECT count(*) AS links FROM sightings GROUP BY shard
)

SELECT
    (SELECT count(*) FROM crawl.shards WHERE state = 'done') AS whole_shards,
    (SELECT max(links) FROM links_by_shard) AS most_links_in_a_shard,
    (SELECT max(pages) FROM crawl.shards) AS most_pages_in_a_shard
