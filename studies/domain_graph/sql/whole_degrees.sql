-- A row is one number of links in one direction, and the domains that have it.
-- version: 1
-- order: direction, degree

SELECT 'in' AS direction, in_degree AS degree, count(*) AS domains FROM domain_graph.whole_domains GROUP BY in_degree
UNION ALL
SELECT 'out', out_degree, count(*) FROM domain_graph.whole_domains GROUP BY out_degree
