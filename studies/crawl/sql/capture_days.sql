-- A row is one day on which pages were captured, as a number such as 20240331.
-- version: 1
-- split: domain
-- sums: pages

WITH dated AS (
    SELECT CAST(replace(left(captured, 10), '-', '') AS INTEGER) AS day
    FROM recipe.page_tables
    WHERE captured IS NOT NULL
)

SELECT day, count(*) AS pages
FROM dated
GROUP BY day
