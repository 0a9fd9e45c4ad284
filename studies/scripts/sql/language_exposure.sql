-- A row is one domain's pages in one language with one external host that they load scripts from. The last two columns
-- count tags, and are null if only inline code names the host.
-- version: 1
-- split: domain

WITH by_layout AS (
    SELECT
        script_domain, host, domain, language, pages,
        bool_or(NOT has_integrity) AS unchecked, bool_or(plain_http) AS plain
    FROM scripts.loads
    WHERE external AND (script_domain IS NOT NULL OR rtrim(host, '0123456789.') = '' OR starts_with(host, '['))
    GROUP BY script_domain, host, layout, domain, language, pages
)

SELECT
    min(script_domain) AS script_domain,
    host,
    domain,
    language,
    sum(pages) AS pages,
    sum(pages * CAST(unchecked AS INTEGER)) AS without_integrity,
    sum(pages * CAST(plain AS INTEGER)) AS over_http
FROM by_layout
GROUP BY host, domain, language
