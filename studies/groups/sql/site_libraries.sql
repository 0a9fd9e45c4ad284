-- A row is one library on one site. It is vulnerable if a version of it there is in the range of an advisory.
-- version: 1
-- split: domain
-- runs: category, library

WITH flawed AS (
    SELECT DISTINCT library, version, true AS is_flawed FROM scripts.version_advisories WHERE advisory IS NOT NULL
)

SELECT category, library, site_id, bool_or(is_flawed IS NOT NULL) AS vulnerable
FROM scripts.loads
LEFT JOIN flawed USING (library, version)
LEFT JOIN crawl.subsites ON subsites.host = loads.site
JOIN groups.numbered_sites ON numbered_sites.site = coalesce(subsite, domain)
WHERE library IS NOT NULL
GROUP BY category, library, site_id
