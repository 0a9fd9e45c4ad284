-- A row is one name whose pairs are kept: any library, or one of the most used files. The most used of a kind is 1.
-- version: 1

WITH library_totals AS (
    SELECT library, sum(pages) AS pages FROM scripts.libraries GROUP BY library
),

top_files AS (
    SELECT file, pages FROM scripts.file_totals ORDER BY pages DESC, file LIMIT $top_files
),

names AS (
    SELECT 'library' AS kind, library AS name, pages FROM library_totals
    UNION ALL
    SELECT 'file', file, pages FROM top_files
)

SELECT kind, name, CAST(row_number() OVER (PARTITION BY kind ORDER BY pages DESC, name) AS INTEGER) AS number
FROM names
