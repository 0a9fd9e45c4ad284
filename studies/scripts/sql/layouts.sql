-- A row is one layout: all of a host's pages in one language that load the same scripts alike. `site` is that host,
-- and `example` the first of those pages by URL.
-- version: 2
-- split: domain
-- order: language, tld, domain

WITH counted AS (
    SELECT
        layout, domain, site, language, count(*) AS pages,
        min({'url': url, 'captured': coalesce(captured, '')}) AS first_page
    FROM scripts.alike_pages
    GROUP BY layout, domain, site, language
)

SELECT
    layout,
    domain,
    site,
    split_part(domain, '.', -1) AS tld,
    language,
    pages,
    first_page.url AS example,
    nullif(first_page.captured, '') AS captured
FROM counted
