-- A row is the power law that comes closest to the numbers of links in one direction.
-- version: 1
-- order: direction

SELECT * FROM domain_graph.fitted_degrees
