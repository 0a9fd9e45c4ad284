-- A row is one link from a domain to another.
-- version: 1
-- split: domain
-- order: source, target

WITH page_links AS (
    SELECT page, domain, unnest(links) AS link
    FROM recipe.page_tables
),

once_for_each_page AS (
    SELECT DISTINCT page, domain AS source, link.domain AS target
    FROM page_links
)

SELECT source, target, count(*) AS pages
FROM once_for_each_page
GROUP BY source, target
