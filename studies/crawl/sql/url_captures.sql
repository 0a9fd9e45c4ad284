-- A row is one number of captures, with how many URLs have so many.
-- version: 1
-- split: domain
-- sums: urls

WITH counted AS (
    SELECT count(*) AS captures FROM recipe.page_tables GROUP BY url
)

SELECT captures, count(*) AS urls
FROM counted
GROUP BY captures
