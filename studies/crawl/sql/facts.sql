-- The one row holds the totals of the crawl.
-- version: 1

WITH days AS (
    SELECT day, sum(pages) OVER (ORDER BY day) AS pages_so_far FROM crawl.capture_days
),

later_half AS (
    SELECT day FROM days WHERE 2 * pages_so_far >= (SELECT sum(pages) FROM crawl.capture_days)
)

SELECT
    (SELECT count(*) FROM crawl.pages) AS pages,
    (SELECT sum(urls) FROM crawl.url_captures) AS urls,
    (SELECT sum(urls) FROM crawl.url_captures WHERE captures > 1) AS repeated_urls,
    (SELECT min(day) FROM crawl.capture_days) AS first_day,
    (SELECT min(day) FROM later_half) AS median_day,
    (SELECT max(day) FROM crawl.capture_days) AS last_day,
    (SELECT sum(invalid_links) FROM crawl.pages) AS invalid_links,
    (SELECT count(*) FROM crawl.numbered_hosts) AS hosts,
    (SELECT count(*) FROM crawl.numbered_hosts WHERE pages > 0) AS crawled_hosts,
    (SELECT count(*) FROM crawl.numbered_domains) AS domains,
    (SELECT count(*) FROM crawl.numbered_domains WHERE pages > 0) AS crawled_domains,
    (SELECT count(*) FROM crawl.host_links) AS host_links,
    (SELECT count(*) FROM crawl.links) AS links
