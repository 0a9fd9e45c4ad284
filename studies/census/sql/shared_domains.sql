-- A row is one domain with two languages that it publishes in. There is one for each order of the two.
-- version: 1
-- order: language, other_language, pages DESC

WITH several AS (
    SELECT domain, language, pages, share
    FROM census.domain_languages
    WHERE publishes AND languages BETWEEN 2 AND $most_languages
)

SELECT
    one.language,
    other.language AS other_language,
    one.pages,
    one.share,
    other.pages AS other_pages,
    one.domain,
    substring(one.domain, strpos(one.domain, '.') + 1) AS suffix
FROM several AS one
JOIN several AS other ON one.domain = other.domain AND one.language <> other.language
