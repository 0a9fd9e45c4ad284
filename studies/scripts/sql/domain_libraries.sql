-- A row is one library on one domain.
-- version: 2
-- split: domain

WITH counted AS (
    SELECT
        library,
        category,
        domain,
        sum(pages) AS pages,
        sum(tag_pages) AS tag_pages,
        sum(deferred_pages) AS deferred_pages,
        sum(inline_pages) AS inline_pages,
        sum(markup_pages) AS markup_pages,
        sum(implied_pages) AS implied_pages,
        sum(src_pages) AS src_pages
    FROM scripts.language_libraries
    GROUP BY library, category, domain
)

SELECT counted.*, domain_group, crawled_domains.pages AS domain_pages
FROM counted
JOIN crawl.crawled_domains USING (domain)
