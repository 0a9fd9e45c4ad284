-- A row is one library in one row of pages_by_part, with the sums that the interval of its share of pages is made from.
-- version: 1
-- split: domain
-- sums: pages, domains, tag_pages, deferred_pages, inline_pages, markup_pages, implied_pages, part_squares, products
-- order: language, tld

WITH by_domain AS (
    SELECT
        language, library, category, domain, language_libraries.pages, language_pages.pages AS domain_pages,
        tag_pages, deferred_pages, inline_pages, markup_pages, implied_pages
    FROM scripts.language_libraries
    JOIN scripts.language_pages USING (domain, language)
    UNION ALL
    SELECT
        '', library, category, domain, pages, domain_pages,
        tag_pages, deferred_pages, inline_pages, markup_pages, implied_pages
    FROM scripts.domain_libraries
)

SELECT
    language,
    split_part(domain, '.', -1) AS tld,
    library,
    category,
    sum(pages) AS pages,
    count(*) AS domains,
    sum(tag_pages) AS tag_pages,
    sum(deferred_pages) AS deferred_pages,
    sum(inline_pages) AS inline_pages,
    sum(markup_pages) AS markup_pages,
    sum(implied_pages) AS implied_pages,
    sum(pages * pages) AS part_squares,
    sum(pages * domain_pages) AS products
FROM by_domain
GROUP BY language, tld, library, category
