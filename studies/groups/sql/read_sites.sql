-- A row is one site that has pages, with how much it loads, and its `cells` in the list.
-- version: 1
-- split: domain

WITH loaded AS (
    SELECT site_id, count(DISTINCT library) AS libraries, bool_or(vulnerable) AS vulnerable
    FROM groups.site_libraries
    GROUP BY site_id
),

contacted AS (
    SELECT site_id, count(DISTINCT host) AS third_parties FROM groups.site_contacts GROUP BY site_id
)

SELECT
    site_id,
    site,
    suffix,
    numbered_sites.pages,
    language,
    type,
    coalesce(libraries, 0) AS libraries,
    coalesce(third_parties, 0) AS third_parties,
    coalesce(vulnerable, false) AS vulnerable,
    cells,
    harmonic_rank AS rank
FROM groups.numbered_sites
LEFT JOIN loaded USING (site_id)
LEFT JOIN contacted USING (site_id)
LEFT JOIN recipe.sites USING (site)
LEFT JOIN crawl.harmonic_ranks ON harmonic_ranks.domain = site
