-- A row is a host's pages in one language according to one judge: the sample or the directory.
-- version: 1

WITH votes AS (
    SELECT 'sample' AS judge, host, language, pages
    FROM crawl.crawled_hosts
    WHERE language <> 'und'
    UNION ALL
    SELECT 'directory', host, language, pages
    FROM recipe.directory
    WHERE host IN (SELECT host FROM crawl.numbered_hosts)
)

SELECT judge, host, language, sum(pages) AS pages
FROM votes
GROUP BY judge, host, language
