-- A row is one library on one domain. src_pages are those on which a WAT file would show it.
-- version: 2
-- split: domain

WITH by_layout AS (
    SELECT
        library,
        category,
        domain,
        pages,
        bool_or(how = 'tag') AS by_tag,
        bool_or(how = 'deferred') AS is_deferred,
        bool_or(how = 'inline') AS is_inline,
        bool_or(how = 'markup') AS by_markup,
        bool_or(how = 'implied') AS is_implied,
        bool_or(in_wat) AS in_wat
    FROM scripts.loads
    WHERE library IS NOT NULL
    GROUP BY library, category, layout, domain, pages
),

counted AS (
    SELECT
        library,
        category,
        domain,
        sum(pages) AS pages,
        sum(if(by_tag, pages, 0)) AS tag_pages,
        sum(if(is_deferred, pages, 0)) AS deferred_pages,
        sum(if(is_inline, pages, 0)) AS inline_pages,
        sum(if(by_markup, pages, 0)) AS markup_pages,
        sum(if(is_implied, pages, 0)) AS implied_pages,
        sum(if(in_wat, pages, 0)) AS src_pages
    FROM by_layout
    GROUP BY library, category, domain
)

SELECT counted.*, domain_group, crawled_domains.pages AS domain_pages
FROM counted
JOIN crawl.crawled_domains USING (domain)
