-- A row is one page with its layout, which is the number of its host's first page with the same language, scripts and
-- markers. A large site has few layouts for many pages, so later products count layouts and weigh them by their pages.
-- version: 1
-- split: domain

WITH inline_scripts AS (
    SELECT page, bit_xor(hash(address)) AS addresses FROM scripts.inline_mentions GROUP BY page
),

-- Comparing lists costs half as much again. The chance that two of a million layouts share 64 bits is 1 in 30 million.
hashed AS (
    SELECT
        page, domain, host, language, url, captured, addresses,
        hash(scripts) AS tags,
        hash(deferred) AS deferrals,
        hash(preloaded) AS preloads,
        hash(imported) AS imports,
        hash(markers, traits.generator) AS marks
    FROM recipe.page_tables
    LEFT JOIN inline_scripts USING (page)
)

SELECT
    page,
    min(page) OVER (PARTITION BY domain, host, language, tags, deferrals, preloads, imports, marks, addresses) AS layout,
    domain,
    host AS site,
    language,
    url,
    captured
FROM hashed
