-- A row is one site that has pages. Its number is that of its first host, so that a set of sites fits a bitmap.
-- Pages whose language could not be told have no say in its language, and its type is judged as a domain's is.
-- version: 1
-- split: domain

WITH numbers AS (
    SELECT host, host_id FROM crawl.numbered_hosts WHERE pages > 0
),

parts AS (
    SELECT coalesce(subsite, domain) AS site, host_id, language, type, crawled_hosts.pages
    FROM crawl.crawled_hosts
    JOIN numbers USING (host)
    LEFT JOIN crawl.subsites USING (host)
    LEFT JOIN site_types.typed_hosts USING (host_id)
),

by_language AS (
    SELECT site, language, sum(pages) AS pages, min(host_id) AS host_id FROM parts GROUP BY site, language
),

totals AS (
    SELECT
        min(host_id) AS site_id,
        site,
        split_part(site, '.', -1) AS suffix,
        sum(pages) AS pages,
        min_by(language, {'rarity': if(language = 'und', 0, -pages), 'name': language}) AS language
    FROM by_language
    GROUP BY site
),

by_type AS (
    SELECT site AS typed_site, type, sum(pages) AS typed_pages FROM parts WHERE type IS NOT NULL GROUP BY site, type
)

SELECT totals.*, coalesce(type, 'und') AS type
FROM totals
LEFT JOIN by_type ON typed_site = site AND 100 * typed_pages >= $type_share * pages
