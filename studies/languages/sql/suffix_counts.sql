-- A row is one pair of top-level domains, with the counts that its measures are made from.
-- version: 1

WITH hosts AS (
    SELECT host_id, domain_id, pages, split_part(host, '.', -1) AS suffix, language_source = 'platform list' AS is_platform
    FROM languages.hosts
),

linked AS (
    SELECT
        linking.suffix AS source,
        linked.suffix AS target,
        count(*) AS pairs,
        count(DISTINCT linking.domain_id) AS domains,
        count(*) FILTER (WHERE linked.is_platform) AS platform_pairs
    FROM crawl.host_links AS links
    JOIN hosts AS linking ON linking.host_id = links.source_id
    JOIN hosts AS linked ON linked.host_id = links.target_id
    GROUP BY linking.suffix, linked.suffix
),

crawled AS (
    SELECT suffix AS source, count(DISTINCT domain_id) AS source_domains
    FROM hosts
    WHERE pages > 0
    GROUP BY suffix
)

SELECT source, target, pairs, domains, source_domains, platform_pairs
FROM linked
JOIN crawled USING (source)
