-- A row is one external host that pages load scripts from.
-- version: 1
-- order: pages DESC, host

SELECT
    host,
    sum(pages) AS pages,
    count(*) AS domains,
    100 * count(*) FILTER (WHERE without_integrity > 0) / nullif(count(without_integrity), 0) AS without_integrity_share,
    100 * count(*) FILTER (WHERE over_http > 0) / nullif(count(over_http), 0) AS over_http_share
FROM scripts.exposure
GROUP BY host
