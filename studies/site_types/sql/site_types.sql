-- A row is one type that a host has. `hosts` are those that were crawled.
-- version: 1

WITH hosts AS (
    SELECT coalesce(type, 'und') AS type, numbered_hosts.pages
    FROM crawl.numbered_hosts
    LEFT JOIN site_types.typed_hosts USING (host_id)
)

SELECT type, sum(if(pages > 0, 1, 0)) AS hosts, sum(pages) AS pages, sum(if(pages = 0, 1, 0)) AS linked_hosts
FROM hosts
GROUP BY type
