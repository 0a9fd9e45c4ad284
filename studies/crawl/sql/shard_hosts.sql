-- A row is one crawled host with some of the shards that hold its pages. A host may take several rows.
-- version: 1

SELECT host_id, shards
FROM crawl.crawled_hosts
JOIN crawl.numbered_hosts USING (host)
