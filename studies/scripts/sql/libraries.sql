-- A row is one library.
-- version: 1
-- split: domain
-- sums: pages, domains, tag_pages, deferred_pages, inline_pages, markup_pages, implied_pages
-- order: pages DESC

SELECT
    library,
    category,
    sum(pages) AS pages,
    count(*) AS domains,
    sum(tag_pages) AS tag_pages,
    sum(deferred_pages) AS deferred_pages,
    sum(inline_pages) AS inline_pages,
    sum(markup_pages) AS markup_pages,
    sum(implied_pages) AS implied_pages
FROM scripts.domain_libraries
GROUP BY library, category
