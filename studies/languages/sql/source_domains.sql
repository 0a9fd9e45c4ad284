-- A row is one language, with the crawled domains that have a host in it.
-- version: 1

SELECT language AS source, count(DISTINCT domain_id) AS source_domains
FROM languages.hosts
WHERE pages > 0
GROUP BY language
