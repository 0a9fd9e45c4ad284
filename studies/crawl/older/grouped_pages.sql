-- Builds of format 1 have no groups of domains.
-- version: 1
-- from: pages 1

SELECT '' AS domain_group, 0::BIGINT AS pages, 0::BIGINT AS whole_squares
WHERE false
