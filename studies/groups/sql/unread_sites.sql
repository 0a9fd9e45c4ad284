-- A row is one site that was chosen or listed and has no page, with its `cells` in the list.
-- version: 1

SELECT site, split_part(site, '.', -1) AS suffix, cells, harmonic_rank AS rank
FROM recipe.sites
ANTI JOIN groups.numbered_sites USING (site)
LEFT JOIN crawl.harmonic_ranks ON harmonic_ranks.domain = site
