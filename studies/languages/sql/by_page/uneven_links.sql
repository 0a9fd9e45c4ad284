-- A row is the links from an uneven host's pages in one language to one host, with the first page that holds one.
-- version: 1
-- split: domain

WITH page_links AS (
    SELECT host_id, language, page, unnest(links) AS link
    FROM recipe.page_tables
    JOIN languages.uneven_hosts USING (host)
)

SELECT host_id AS source_id, language AS source, link.host AS target_host, min(page) AS example
FROM page_links
GROUP BY host_id, language, link.host
