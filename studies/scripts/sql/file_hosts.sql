-- A row is one file name on one host. unknown_pages counts the tags that no rule recognises.
-- version: 1
-- split: domain
-- sums: pages, unknown_pages

WITH by_layout AS (
    SELECT file, host, pages, bool_or(library IS NULL) AS unknown
    FROM scripts.loads
    WHERE file IS NOT NULL
    GROUP BY file, host, layout, pages
)

SELECT file, host, sum(pages) AS pages, sum(if(unknown, pages, 0)) AS unknown_pages
FROM by_layout
GROUP BY file, host
