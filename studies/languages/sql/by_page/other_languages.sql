-- A row is one host with a language that it is known to publish in, besides its own. A slice goes by its parent.
-- version: 1

WITH evidence AS (
    SELECT host, language, true AS is_enough FROM languages.declared_languages
    UNION ALL
    SELECT host, language, true FROM languages.host_votes WHERE judge = 'sample'
    UNION ALL
    SELECT host, language, 100 * pages >= $published_share * sum(pages) OVER (PARTITION BY host)
    FROM languages.host_votes
    WHERE judge = 'directory'
    QUALIFY pages >= $published_pages
),

others AS (
    SELECT DISTINCT host_id, host, evidence.language
    FROM evidence
    JOIN languages.hosts AS hosts USING (host)
    WHERE is_enough AND evidence.language <> hosts.language AND language_source <> 'platform list'
),

counted_apart AS (
    SELECT host
    FROM evidence
    WHERE host IN (SELECT host FROM others)
    GROUP BY host
    HAVING count(DISTINCT language) > $most_languages
),

by_parent AS (
    SELECT host, other_languages FROM recipe.parent_hosts WHERE other_languages IS NOT NULL
)

SELECT host_id, host, language
FROM others
ANTI JOIN counted_apart USING (host)
ANTI JOIN by_parent USING (host)
UNION ALL
SELECT host_id, host, unnest(other_languages)
FROM by_parent
JOIN crawl.numbered_hosts USING (host)
