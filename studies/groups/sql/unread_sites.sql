-- A row is one site that was chosen or listed and has no page, with its `cells` in the list.
-- version: 1

SELECT site, split_part(site, '.', -1) AS suffix, cells
FROM recipe.sites
ANTI JOIN groups.numbered_sites USING (site)
