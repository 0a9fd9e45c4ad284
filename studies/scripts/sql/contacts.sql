-- A row is one variant with one third party: a host of another domain, and `what` it serves. `url` is one such thing
-- that `page` names. As in `exposure`, a name with no public suffix is no host.
-- version: 1
-- split: domain
-- runs: language, tld, domain

WITH script_hosts AS (
    SELECT layout, host, min(script_domain) AS host_domain, min(script) AS url
    FROM scripts.loads
    WHERE external
    GROUP BY layout, host
),

named AS (
    SELECT variant, unnest(resources) AS resource
    FROM scripts.variants
    JOIN recipe.page_tables ON page = variant
),

of_every_kind AS (
    SELECT variant, 'script' AS what, host, host_domain, url FROM script_hosts JOIN scripts.variants USING (layout)
    UNION ALL
    SELECT variant, resource.what, resource.host, resource.domain, resource.url FROM named
)

SELECT
    variant, site, domain, page_host, tld, language, pages,
    host, host_domain, owner, what, url, example AS page, captured
FROM of_every_kind
JOIN scripts.variants USING (variant)
LEFT JOIN scripts.noted_hosts USING (host)
WHERE host_domain IS NOT NULL OR rtrim(host, '0123456789.') = '' OR starts_with(host, '[')
