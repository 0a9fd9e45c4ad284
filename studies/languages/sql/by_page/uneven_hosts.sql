-- A row is one host with a page that is not in the host's language. Only such hosts' links need to be read again.
-- version: 1

SELECT DISTINCT host_id, host
FROM crawl.crawled_hosts AS crawled
JOIN languages.hosts AS hosts USING (host)
WHERE crawled.language <> hosts.language
