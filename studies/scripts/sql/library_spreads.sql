-- A row is one library, with the sums over domains that the interval of its share of pages is made from.
-- version: 1
-- split: domain
-- sums: part_squares, products

SELECT library, category, sum(pages * pages) AS part_squares, sum(pages * domain_pages) AS products
FROM scripts.domain_libraries
GROUP BY library, category
