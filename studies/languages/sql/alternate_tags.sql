-- A row is one host with an hreflang tag that a page of its own domain gives it.
-- version: 1
-- split: domain

WITH declared AS (
    SELECT domain, unnest(alternates) AS alternate
    FROM recipe.page_tables
)

SELECT DISTINCT alternate.host AS host, domain, split_part(alternate.language, '-', 1) AS tag
FROM declared
WHERE alternate.domain = domain
