-- A row is one page with its layout: all of a host's pages in one language that load the same scripts in the same ways.
-- A large site has few layouts for many pages, so later products count layouts and weigh them by their pages.
-- version: 1
-- split: domain

WITH inline_scripts AS (
    SELECT page, bit_xor(hash(address)) AS addresses FROM scripts.inline_mentions GROUP BY page
),

-- Comparing lists costs half as much again. The chance that two of a million layouts share 64 bits is 1 in 30 million.
hashed AS (
    SELECT page, domain, host, language, url, captured, hash(scripts) AS tags, hash(deferred) AS waiting, addresses
    FROM recipe.page_tables
    LEFT JOIN inline_scripts USING (page)
)

SELECT
    page,
    min(page) OVER (PARTITION BY domain, host, language, tags, waiting, addresses) AS layout,
    domain,
    host AS site,
    language,
    url,
    captured
FROM hashed
