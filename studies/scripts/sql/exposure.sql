-- A row is as in language_exposure, over all of the domain's languages.
-- version: 1
-- split: domain
-- order: script_domain

SELECT
    min(script_domain) AS script_domain,
    host,
    domain,
    sum(pages) AS pages,
    sum(without_integrity) AS without_integrity,
    sum(over_http) AS over_http
FROM scripts.language_exposure
GROUP BY host, domain
