-- A row is one library on one domain.
-- version: 1
-- split: domain

WITH once_for_each_layout AS (
    SELECT DISTINCT library, category, layout, domain, pages
    FROM scripts.library_uses
),

counted AS (
    SELECT library, category, domain, sum(pages) AS pages
    FROM once_for_each_layout
    GROUP BY library, category, domain
)

SELECT library, category, domain_group, counted.pages, crawled_domains.pages AS domain_pages
FROM counted
JOIN crawl.crawled_domains USING (domain)
