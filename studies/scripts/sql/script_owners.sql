-- A row is one company or project behind external script hosts.
-- version: 1
-- split: domain
-- sums: pages, domains
-- order: pages DESC

WITH once_for_each_layout AS (
    SELECT DISTINCT owner, layout, domain, pages
    FROM scripts.loads
    JOIN scripts.noted_hosts USING (host)
    WHERE external AND owner IS NOT NULL
)

SELECT owner, sum(pages) AS pages, count(DISTINCT domain) AS domains
FROM once_for_each_layout
GROUP BY owner
