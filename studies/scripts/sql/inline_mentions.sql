-- A row is one page with the address of one script that its inline code names.
-- version: 1
-- split: domain

WITH mentions AS (
    SELECT page, domain, unnest(inline) AS address FROM recipe.page_tables
),

addresses AS (
    SELECT DISTINCT address, host, script_domain
    FROM scripts.recognised_inline
    JOIN scripts.inline_domains USING (host)
)

SELECT page, domain, address, host, script_domain
FROM mentions
JOIN addresses USING (address)
