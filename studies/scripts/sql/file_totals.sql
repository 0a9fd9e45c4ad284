-- A row is one file name. The unknown_ columns count the tags that no rule recognises.
-- Nearly every name is an unrecognised one too, so one pass counts both.
-- version: 1
-- split: domain
-- sums: pages, domains, unknown_pages, unknown_domains

WITH by_layout AS (
    SELECT file, domain, pages, bool_or(library IS NULL) AS unknown
    FROM scripts.loads
    WHERE file IS NOT NULL
    GROUP BY file, layout, domain, pages
),

by_domain AS (
    SELECT file, sum(pages) AS pages, sum(if(unknown, pages, 0)) AS unknown_pages
    FROM by_layout
    GROUP BY file, domain
)

SELECT
    file,
    sum(pages) AS pages,
    count(*) AS domains,
    sum(unknown_pages) AS unknown_pages,
    count(*) FILTER (WHERE unknown_pages > 0) AS unknown_domains
FROM by_domain
GROUP BY file
