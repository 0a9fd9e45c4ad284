-- A row is one host that was crawled or linked to, and has a type other than `und`.
-- version: 1

WITH by_suffix AS (
    SELECT host, type
    FROM crawl.numbered_hosts
    JOIN site_types.suffix_types ON split_part(domain, '.', -1) = split_part(suffix, '.', -1)
    WHERE ends_with(domain, '.' || suffix)
),

tallies AS (
    SELECT host, type, count(*) AS pages FROM site_types.page_types GROUP BY host, type
),

by_model AS (
    SELECT host, max_by(type, pages) AS type
    FROM tallies
    GROUP BY host
    HAVING 100 * max(pages) >= $type_share * sum(pages)
),

judged AS (
    SELECT host_id, host, domain_id, pages, coalesce(by_parent.type, by_suffix.type, by_model.type, 'und') AS type
    FROM crawl.numbered_hosts
    LEFT JOIN recipe.parent_hosts AS by_parent USING (host)
    LEFT JOIN by_suffix USING (host)
    LEFT JOIN by_model USING (host)
)

SELECT host_id, host, domain_id, pages, type
FROM judged
WHERE type <> 'und'
