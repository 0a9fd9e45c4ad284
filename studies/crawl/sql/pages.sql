-- A row is one page.
-- version: 1
-- order: page

SELECT page, shard, url, host, domain, language, invalid_links, captured
FROM recipe.page_tables
