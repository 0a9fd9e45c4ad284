-- Builds of format 1 have no intervals.
-- version: 1
-- from: libraries 1

SELECT library, category, NULL::BIGINT AS part_squares, NULL::BIGINT AS products
FROM stored.libraries
