-- A row is one domain with a language that one of its pages is in, or that an hreflang alternate on it declares.
-- version: 1

WITH evidence AS (
    SELECT domain, language, pages FROM crawl.crawled_hosts WHERE language <> 'und'
    UNION ALL
    SELECT domain, language, 0 FROM languages.declared_languages
),

counted AS (
    SELECT domain, language, CAST(sum(pages) AS BIGINT) AS pages
    FROM evidence
    GROUP BY domain, language
)

SELECT
    domain,
    language,
    pages,
    100 * pages / nullif(sum(pages) OVER (PARTITION BY domain), 0) AS share,
    true AS publishes,
    count(*) OVER (PARTITION BY domain) AS languages
FROM counted
