-- A row is one site that was chosen or listed.
-- version: 1

SELECT site AS domain, pages, state
FROM recipe.sites
