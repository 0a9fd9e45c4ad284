-- The one row holds the totals of a census.
-- version: 1

SELECT
    sum(pages) AS census_pages,
    count(DISTINCT language) AS census_languages,
    (SELECT count(DISTINCT domain) FROM census.language_domains WHERE is_apart) AS apart_domains
FROM census.language_sizes
