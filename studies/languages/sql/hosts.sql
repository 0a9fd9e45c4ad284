-- A row is one host that was crawled or linked to, with its language and its type.
-- version: 1
-- order: host_id

WITH by_platform_list AS (
    SELECT DISTINCT hosts.host, 'mul' AS language
    FROM crawl.numbered_hosts AS hosts
    JOIN languages.platforms USING (domain)
    WHERE hosts.host = platforms.host
        OR (platforms.with_subdomains AND ends_with(hosts.host, '.' || platforms.host))
),

by_directory AS (
    SELECT host, language FROM languages.judged_hosts WHERE judge = 'directory'
),

by_sample AS (
    SELECT host, language FROM languages.judged_hosts WHERE judge = 'sample'
),

types AS (
    SELECT host_id, type FROM site_types.typed_hosts
)

SELECT
    host_id,
    host,
    domain_id,
    domain,
    pages,
    coalesce(by_parent.language, by_platform_list.language, by_directory.language, by_sample.language, 'und') AS language,
    CASE
        WHEN by_parent.language IS NOT NULL THEN by_parent.language_source
        WHEN by_platform_list.language IS NOT NULL THEN 'platform list'
        WHEN by_directory.language IS NOT NULL THEN 'directory'
        WHEN by_sample.language IS NOT NULL THEN 'sample'
        ELSE 'none'
    END AS language_source,
    coalesce(types.type, 'und') AS type
FROM crawl.numbered_hosts
LEFT JOIN recipe.parent_hosts AS by_parent USING (host)
LEFT JOIN by_platform_list USING (host)
LEFT JOIN by_directory USING (host)
LEFT JOIN by_sample USING (host)
LEFT JOIN types USING (host_id)
