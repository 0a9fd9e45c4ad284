-- A row is one language of the imported pairs.
-- version: 1

WITH named AS (
    SELECT source AS language FROM languages.imported_counts
    UNION
    SELECT target FROM languages.imported_counts
)

SELECT
    language,
    CAST(NULL AS BIGINT) AS pages,
    CAST(NULL AS BIGINT) AS hosts,
    CAST(NULL AS DOUBLE) AS coverage,
    CAST(NULL AS DOUBLE) AS mixed_share,
    CAST(NULL AS DOUBLE) AS unknown_share
FROM named
