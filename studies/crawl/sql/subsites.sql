-- A row is one crawled host whose site is not its domain, with that site: the longest entry of the list that it is, or
-- lies under. Any page's site is `coalesce(subsite, domain)`.
-- version: 1
-- split: domain

WITH below_a_domain AS (
    SELECT site, domain FROM recipe.sites WHERE site <> domain
),

labelled AS (
    SELECT DISTINCT host, domain, string_split(host, '.') AS labels
    FROM crawl.crawled_hosts
    WHERE domain IN (SELECT domain FROM below_a_domain)
),

-- To test each host against each entry of its domain would take their product, as under github.io.
endings AS (
    SELECT host, domain, array_to_string(list_slice(labels, start, array_length(labels)), '.') AS site
    FROM (SELECT *, unnest(generate_series(1, array_length(labels))) AS start FROM labelled) AS starts
)

SELECT host, max_by(site, length(site)) AS subsite
FROM endings
JOIN below_a_domain USING (site, domain)
GROUP BY host
