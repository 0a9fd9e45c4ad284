-- A row is one part of the pages: those of one top-level domain in one language or, where that is empty, in any.
-- version: 1
-- split: domain
-- sums: pages, domains, whole_squares

WITH by_domain AS (
    SELECT language, domain, pages FROM scripts.language_pages
    UNION ALL
    SELECT '', domain, sum(pages) FROM scripts.language_pages GROUP BY domain
)

SELECT
    language, split_part(domain, '.', -1) AS tld,
    sum(pages) AS pages, count(*) AS domains, sum(pages * pages) AS whole_squares
FROM by_domain
GROUP BY language, tld
