-- A row is one layout, with the first of its pages by URL. `site` is the pages' host.
-- version: 2
-- split: domain
-- order: language, tld, domain

WITH counted AS (
    SELECT layout, domain, site, language, count(*) AS pages, min(url || chr(1) || coalesce(captured, '')) AS first_page
    FROM scripts.laid_out_pages
    GROUP BY layout, domain, site, language
)

SELECT
    layout,
    domain,
    site,
    split_part(domain, '.', -1) AS tld,
    language,
    pages,
    split_part(first_page, chr(1), 1) AS example,
    nullif(split_part(first_page, chr(1), -1), '') AS captured
FROM counted
