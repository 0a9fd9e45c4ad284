-- A row is a host's pages in one language and a host that they link to, with the language that this one counts as.
-- version: 1

WITH links AS (
    SELECT source, target, source_id, target_id, domain_id, example, false AS is_uneven
    FROM languages.labelled_links
    ANTI JOIN languages.uneven_hosts ON host_id = source_id
    UNION ALL
    SELECT source, linked.language, source_id, linked.host_id, linking.domain_id, min(example), true
    FROM languages.uneven_links
    JOIN crawl.numbered_hosts AS linking ON linking.host_id = source_id
    JOIN languages.hosts AS linked ON linked.host = target_host
    GROUP BY source, linked.language, source_id, linked.host_id, linking.domain_id
)

SELECT
    source,
    coalesce(other.language, target) AS target,
    source_id,
    target_id,
    domain_id,
    example,
    source NOT IN ('und', 'mul') AND coalesce(other.language, links.target) NOT IN ('und', 'mul') AS takes_part,
    is_uneven OR other.language IS NOT NULL AS is_relabelled
FROM links
LEFT JOIN languages.other_languages AS other ON other.host_id = target_id AND other.language = source
