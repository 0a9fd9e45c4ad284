-- A row is one external host in one row of pages_by_part. The last four columns count domains, two of them those whose
-- tags can tell.
-- version: 1
-- split: domain
-- sums: pages, domains, unchecked, checkable, plain, tagged
-- order: language, tld

WITH by_domain AS (
    SELECT language, host, domain, pages, without_integrity, over_http FROM scripts.language_exposure
    UNION ALL
    SELECT '', host, domain, pages, without_integrity, over_http FROM scripts.exposure
)

SELECT
    language,
    split_part(domain, '.', -1) AS tld,
    host,
    sum(pages) AS pages,
    count(*) AS domains,
    count(*) FILTER (WHERE without_integrity > 0) AS unchecked,
    count(without_integrity) AS checkable,
    count(*) FILTER (WHERE over_http > 0) AS plain,
    count(over_http) AS tagged
FROM by_domain
GROUP BY language, tld, host
