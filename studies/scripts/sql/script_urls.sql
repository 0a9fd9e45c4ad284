-- A row is one external script, by its URL without port or query.
-- version: 1
-- split: domain
-- sums: pages, domains
-- order: pages DESC

WITH once_for_each_layout AS (
    SELECT DISTINCT if(plain_http, 'http://', 'https://') || host || path AS url, layout
    FROM scripts.script_tags
    WHERE external
)

SELECT url, sum(pages) AS pages, count(DISTINCT domain) AS domains
FROM once_for_each_layout
JOIN scripts.layouts USING (layout)
GROUP BY url
