-- A row is one library, with the sums over domains that the interval of its share of pages is made from.
-- version: 1

SELECT library, category, sum(part_squares) AS part_squares, sum(products) AS products
FROM scripts.libraries_by_part
WHERE language = ''
GROUP BY library, category
