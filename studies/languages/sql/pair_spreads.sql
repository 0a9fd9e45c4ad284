-- A row is one pair of languages, with the sums over linking domains that its interval is made from.
-- version: 1
-- again: by_page

WITH sums AS (
    SELECT source, target, sum(pairs * pairs) AS part_squares, sum(pairs * source_pairs) AS products
    FROM languages.domain_pairs
    GROUP BY source, target
)

SELECT source, target, part_squares, products, sum(products) OVER (PARTITION BY source) AS whole_squares
FROM sums
