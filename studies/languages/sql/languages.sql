-- A row is one language, with its size in the sample.
-- version: 1
-- again: by_page

WITH page_counts AS (
    SELECT language, count(*) AS pages FROM crawl.pages GROUP BY language
),

host_counts AS (
    SELECT language, count(*) AS hosts FROM languages.hosts GROUP BY language
),

coverages AS (
    SELECT
        source AS language,
        100 * count(*) FILTER (WHERE target NOT IN ('und', 'mul')) / count(*) AS coverage,
        100 * count(*) FILTER (WHERE target = 'mul') / count(*) AS mixed_share,
        100 * count(*) FILTER (WHERE target = 'und') / count(*) AS unknown_share
    FROM languages.labelled_links
    GROUP BY source
)

SELECT language, coalesce(pages, 0) AS pages, coalesce(hosts, 0) AS hosts, coverage, mixed_share, unknown_share
FROM page_counts
FULL JOIN host_counts USING (language)
LEFT JOIN coverages USING (language)
