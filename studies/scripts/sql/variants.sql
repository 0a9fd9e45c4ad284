-- A row is one variant: those of a layout's pages that also name the same hosts for stylesheets, fonts and frames.
-- It has the number of the first of them by URL, which is its `example`.
-- version: 1
-- split: domain

WITH hashed AS (
    SELECT
        page, layout, page_tables.domain, page_tables.host AS page_host, page_tables.language,
        page_tables.url, page_tables.captured,
        hash(list_transform(resources, lambda one: one.what || ' ' || one.host)) AS named
    FROM recipe.page_tables
    JOIN scripts.alike_pages USING (page)
),

counted AS (
    SELECT
        layout, domain, page_host, language, count(*) AS pages,
        min({'url': url, 'captured': coalesce(captured, ''), 'page': page}) AS first_page
    FROM hashed
    GROUP BY layout, domain, page_host, language, named
)

SELECT
    first_page.page AS variant,
    layout,
    coalesce(subsite, domain) AS site,
    domain,
    page_host,
    split_part(domain, '.', -1) AS tld,
    language,
    pages,
    first_page.url AS example,
    nullif(first_page.captured, '') AS captured
FROM counted
LEFT JOIN crawl.subsites ON subsites.host = page_host
