-- A row is one link from a host to a host on another domain, with the first page that holds it.
-- version: 1

SELECT source_id, target_id, min(example) AS example
FROM crawl.shard_links
GROUP BY source_id, target_id
