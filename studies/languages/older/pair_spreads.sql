-- Imports, web graphs and builds of format 1 have no intervals.
-- version: 1
-- from: language_pairs 1

SELECT source, target, NULL::BIGINT AS part_squares, NULL::BIGINT AS products, NULL::BIGINT AS whole_squares
FROM stored.language_pairs
