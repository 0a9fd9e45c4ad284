-- A row is one domain with a language that it has pages in. `languages` counts those with enough pages, and a domain
-- that has too many publishes in each of them, however small its share.
-- version: 1

WITH counted AS (
    SELECT domain, language, CAST(sum(pages) AS BIGINT) AS pages
    FROM census.domain_votes
    GROUP BY domain, language
),

totals AS (
    SELECT
        *,
        CAST(sum(pages) OVER (PARTITION BY domain) AS BIGINT) AS all_pages,
        count(CASE WHEN pages >= $published_pages THEN 1 END) OVER (PARTITION BY domain) AS languages
    FROM counted
)

SELECT
    domain,
    language,
    pages,
    100 * pages / all_pages AS share,
    pages >= $published_pages AND (100 * pages >= $published_share * all_pages OR languages > $most_languages) AS publishes,
    languages
FROM totals
