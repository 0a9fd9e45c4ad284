-- A row is one link between hosts with some of the shards that hold it. A link may take several rows.
-- version: 1

SELECT
    linking.host_id AS source_id,
    linked.host_id AS target_id,
    links.example,
    links.shards
FROM crawl.named_host_links AS links
JOIN crawl.numbered_hosts AS linking ON linking.host = links.host
JOIN crawl.numbered_hosts AS linked ON linked.host = links.target_host
