-- A row is one of the top hosts at one end of a language pair.
-- version: 1
-- again: by_page
-- order: source, target

WITH ends AS (
    SELECT source, target, 'linking' AS side, source_id AS host_id, count(*) AS pairs, min(example) AS page
    FROM languages.labelled_links
    WHERE takes_part
    GROUP BY source, target, source_id
    UNION ALL
    SELECT source, target, 'linked', target_id, count(*), min(example)
    FROM languages.labelled_links
    WHERE takes_part
    GROUP BY source, target, target_id
),

top_ends AS (
    SELECT source, target, side, host_id, pairs, page
    FROM ends
    QUALIFY row_number() OVER (PARTITION BY source, target, side ORDER BY pairs DESC, host_id) <= $evidence_hosts
)

SELECT source, target, side, hosts.host, pairs, language_source, url AS example, hosts.language AS host_language
FROM top_ends
JOIN languages.hosts USING (host_id)
JOIN crawl.pages USING (page)
