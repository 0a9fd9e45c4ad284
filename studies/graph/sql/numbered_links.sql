-- A row is one link from a domain to another, by their numbers.
-- version: 1
-- order: source_id

SELECT linking.domain_id AS source_id, linked.domain_id AS target_id
FROM crawl.links
JOIN crawl.numbered_domains AS linking ON linking.domain = links.source
JOIN crawl.numbered_domains AS linked ON linked.domain = links.target
