-- A row is one domain that was chosen or listed.
-- version: 1

SELECT domain, pages, state
FROM recipe.sites
