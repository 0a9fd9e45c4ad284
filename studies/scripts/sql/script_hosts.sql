-- A row is one external host that pages load scripts from.
-- version: 1
-- order: pages DESC, host

SELECT
    host,
    sum(pages) AS pages,
    sum(domains) AS domains,
    100 * sum(unchecked) / nullif(sum(checkable), 0) AS without_integrity_share,
    100 * sum(plain) / nullif(sum(tagged), 0) AS over_http_share
FROM scripts.script_hosts_by_part
WHERE language = ''
GROUP BY host
