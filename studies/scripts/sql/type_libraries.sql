-- A row is one library on the hosts of one type.
-- version: 1
-- split: domain
-- sums: pages, hosts

WITH by_host AS (
    SELECT library, site AS host, sum(layouts.pages) AS pages
    FROM scripts.layout_libraries
    JOIN scripts.layouts USING (layout)
    GROUP BY library, site
)

SELECT coalesce(type, 'und') AS type, library, sum(by_host.pages) AS pages, count(*) AS hosts
FROM by_host
LEFT JOIN site_types.typed_hosts USING (host)
GROUP BY coalesce(type, 'und'), library
