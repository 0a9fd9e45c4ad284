-- A row is one library loaded in one way: a value of `how`.
-- version: 1
-- split: domain
-- sums: pages, domains
-- order: pages DESC

WITH ways AS (
    SELECT library, 'tag' AS how, tag_pages AS pages FROM scripts.domain_libraries
    UNION ALL
    SELECT library, 'deferred', deferred_pages FROM scripts.domain_libraries
    UNION ALL
    SELECT library, 'inline', inline_pages FROM scripts.domain_libraries
    UNION ALL
    SELECT library, 'markup', markup_pages FROM scripts.domain_libraries
    UNION ALL
    SELECT library, 'implied', implied_pages FROM scripts.domain_libraries
)

SELECT library, how, sum(pages) AS pages, count(*) AS domains
FROM ways
WHERE pages > 0
GROUP BY library, how
