-- A row is one layout: all of a domain's pages in one language that have the same script tags.
-- A large site has few layouts for many pages, so later products count layouts and weigh them by their pages.
-- version: 1
-- split: domain

WITH grouped AS (
    SELECT
        min(page) AS layout,
        domain,
        language,
        count(*) AS pages,
        min(url) AS example
    FROM recipe.page_tables
    WHERE array_length(scripts) > 0
    GROUP BY domain, language, scripts
)

SELECT
    layout,
    min(layout) OVER (PARTITION BY domain) AS site, -- stands for the domain, and is quicker to count
    domain,
    language,
    pages,
    example
FROM grouped
