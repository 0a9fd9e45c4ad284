-- A row is one host that a page on another domain takes a script, a stylesheet, a font or a frame from.
-- version: 1
-- split: domain

WITH named AS (
    SELECT unnest(resources) AS resource FROM recipe.page_tables
)

SELECT host FROM scripts.loads WHERE external
UNION
SELECT resource.host FROM named
