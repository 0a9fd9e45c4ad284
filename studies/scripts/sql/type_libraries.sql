-- A row is one library on the hosts of one type.
-- version: 1
-- split: domain
-- sums: pages, hosts

WITH once_for_each_layout AS (
    SELECT DISTINCT library, layout, site, pages
    FROM scripts.loads
    WHERE library IS NOT NULL
),

by_host AS (
    SELECT library, site AS host, sum(pages) AS pages FROM once_for_each_layout GROUP BY library, site
)

SELECT coalesce(type, 'und') AS type, library, sum(by_host.pages) AS pages, count(*) AS hosts
FROM by_host
LEFT JOIN site_types.typed_hosts USING (host)
GROUP BY coalesce(type, 'und'), library
