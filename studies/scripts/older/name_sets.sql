-- Builds of format 1 hold the two kinds apart, with 64 unsigned bits. The name with the lowest bit becomes rare.
-- version: 1
-- from: library_sets 1, file_sets 1, common_library 1, common_file 1

WITH both_kinds AS (
    SELECT 'library' AS kind, *, (SELECT name FROM stored.common_library WHERE flag = 1) AS last_name
    FROM stored.library_sets
    UNION ALL
    SELECT 'file', *, (SELECT name FROM stored.common_file WHERE flag = 1)
    FROM stored.file_sets
)

SELECT
    kind,
    CAST(common >> 1 AS BIGINT) AS common,
    if(common & 1 = 1, rare || last_name || chr(10), rare) AS rare,
    pages,
    example
FROM both_kinds
