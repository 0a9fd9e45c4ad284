-- A row is one domain's pages in one language.
-- version: 1
-- split: domain

SELECT domain, language, sum(pages) AS pages
FROM scripts.layouts
GROUP BY domain, language
