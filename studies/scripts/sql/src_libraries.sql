-- A row is one library, counted in what a WAT file would show, to be compared with data that has nothing else.
-- version: 1
-- split: domain
-- sums: pages, domains, part_squares, products

SELECT
    library,
    category,
    sum(src_pages) AS pages,
    count(*) AS domains,
    sum(src_pages * src_pages) AS part_squares,
    sum(src_pages * domain_pages) AS products
FROM scripts.domain_libraries
WHERE src_pages > 0
GROUP BY library, category
