-- A row is one domain with a language that it publishes in. One with too many languages is counted apart.
-- version: 1
-- order: language, is_apart, pages DESC

SELECT
    language,
    languages > $most_languages AS is_apart,
    pages,
    share,
    domain,
    substring(domain, strpos(domain, '.') + 1) AS suffix
FROM census.domain_languages
WHERE publishes
