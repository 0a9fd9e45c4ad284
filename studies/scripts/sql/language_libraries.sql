-- A row is one library on one domain's pages in one language. src_pages are those on which a WAT file would show it.
-- version: 1
-- split: domain

SELECT
    library,
    category,
    domain,
    language,
    sum(pages) AS pages,
    sum(if(by_tag, pages, 0)) AS tag_pages,
    sum(if(is_deferred, pages, 0)) AS deferred_pages,
    sum(if(is_inline, pages, 0)) AS inline_pages,
    sum(if(by_markup, pages, 0)) AS markup_pages,
    sum(if(is_implied, pages, 0)) AS implied_pages,
    sum(if(in_wat, pages, 0)) AS src_pages
FROM scripts.layout_libraries
GROUP BY library, category, domain, language
