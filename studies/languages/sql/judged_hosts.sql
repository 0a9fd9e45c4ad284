-- A row is the language of one host according to one judge: the sample or the directory.
-- version: 1

WITH votes AS (
    SELECT 'sample' AS judge, host, language, pages
    FROM crawl.crawled_hosts
    WHERE language <> 'und'
    UNION ALL
    SELECT 'directory', host, language, pages
    FROM recipe.directory
    WHERE host IN (SELECT host FROM crawl.numbered_hosts)
),

tallies AS (
    SELECT judge, host, language, sum(pages) AS pages
    FROM votes
    GROUP BY judge, host, language
)

SELECT
    judge,
    host,
    if(100 * max(pages) >= $host_language_share * sum(pages), max_by(language, pages), 'mul') AS language
FROM tallies
GROUP BY judge, host
