-- A row is one domain with one external host that its pages load scripts from.
-- version: 1
-- split: domain
-- order: script_domain

WITH by_layout AS (
    SELECT
        script_domain,
        host,
        layout,
        bool_or(NOT has_integrity) AS unchecked,
        bool_or(plain_http) AS plain
    FROM scripts.script_tags
    WHERE external AND script_domain IS NOT NULL
    GROUP BY script_domain, host, layout
)

SELECT
    min(script_domain) AS script_domain,
    host,
    domain,
    sum(pages) AS pages,
    sum(if(unchecked, pages, 0)) AS without_integrity,
    sum(if(plain, pages, 0)) AS over_http
FROM by_layout
JOIN scripts.layouts USING (layout)
GROUP BY host, domain
