-- A row is one language in one crawl.
-- version: 1

SELECT crawl, date, language, pages, share
FROM recipe.statistics
