-- A row is one host-and-path string that inline code holds.
-- version: 1
-- split: domain

WITH mentions AS (
    SELECT unnest(inline) AS address FROM recipe.page_tables
)

SELECT DISTINCT address
FROM mentions
