-- The one row holds the size of a domain graph.
-- version: 1

SELECT sum(domains) AS whole_domains, sum(degree * domains) AS whole_links
FROM domain_graph.whole_degrees
WHERE direction = 'in'
