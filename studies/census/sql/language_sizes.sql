-- A row is one language under one public suffix.
-- version: 1

WITH sizes AS (
    SELECT
        substring(domain, strpos(domain, '.') + 1) AS suffix,
        language,
        sum(pages) AS pages,
        count(CASE WHEN publishes AND languages <= $most_languages THEN 1 END) AS domains,
        count(CASE WHEN publishes AND languages > $most_languages THEN 1 END) AS apart_domains
    FROM census.domain_languages
    GROUP BY 1, 2
),

sharing AS (
    SELECT suffix, language, count(DISTINCT domain) AS multilingual_domains
    FROM census.shared_domains
    GROUP BY suffix, language
)

SELECT suffix, language, pages, domains, coalesce(multilingual_domains, 0) AS multilingual_domains, apart_domains
FROM sizes
LEFT JOIN sharing USING (suffix, language)
