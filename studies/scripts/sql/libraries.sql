-- A row is one library.
-- version: 1
-- order: pages DESC

SELECT
    library,
    category,
    sum(pages) AS pages,
    sum(domains) AS domains,
    sum(tag_pages) AS tag_pages,
    sum(deferred_pages) AS deferred_pages,
    sum(inline_pages) AS inline_pages,
    sum(markup_pages) AS markup_pages,
    sum(implied_pages) AS implied_pages
FROM scripts.libraries_by_part
WHERE language = ''
GROUP BY library, category
