-- A row is one domain with one external host that its pages load scripts from. The last two columns count tags, and
-- are null if only inline code names the host.
-- version: 1
-- split: domain
-- order: script_domain

WITH by_layout AS (
    SELECT script_domain, host, domain, pages, bool_or(NOT has_integrity) AS unchecked, bool_or(plain_http) AS plain
    FROM scripts.loads
    WHERE external AND (script_domain IS NOT NULL OR rtrim(host, '0123456789.') = '' OR starts_with(host, '['))
    GROUP BY script_domain, host, layout, domain, pages
)

SELECT
    min(script_domain) AS script_domain,
    host,
    domain,
    sum(pages) AS pages,
    sum(pages * CAST(unchecked AS INTEGER)) AS without_integrity,
    sum(pages * CAST(plain AS INTEGER)) AS over_http
FROM by_layout
GROUP BY host, domain
