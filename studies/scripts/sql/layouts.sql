-- A row is one layout: all of a domain's pages in one language that have the same script tags.
-- A large site has few layouts for many pages, so later products count layouts and weigh them by their pages.
-- version: 1
-- split: domain

SELECT
    min(page) AS layout,
    domain,
    language,
    count(*) AS pages,
    min(url) AS example
FROM recipe.page_tables
WHERE array_length(scripts) > 0
-- Comparing lists costs half as much again. The chance that two of a million layouts share 64 bits is 1 in 30 million.
GROUP BY domain, language, hash(scripts)
