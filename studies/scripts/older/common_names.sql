-- Builds of format 1 hold the two kinds apart, with 64 unsigned bits. The name with the lowest bit becomes rare.
-- version: 1
-- from: common_library 1, common_file 1

WITH both_kinds AS (
    SELECT 'library' AS kind, name, flag FROM stored.common_library
    UNION ALL
    SELECT 'file', name, flag FROM stored.common_file
)

SELECT kind, name, CAST(flag >> 1 AS BIGINT) AS flag
FROM both_kinds
WHERE flag > 1
