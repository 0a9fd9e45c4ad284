-- A row is one language of the imported pairs.
-- version: 1

WITH named AS (
    SELECT source AS language FROM languages.language_pairs
    UNION
    SELECT target FROM languages.language_pairs
)

SELECT
    language,
    CAST(NULL AS BIGINT) AS pages,
    CAST(NULL AS BIGINT) AS hosts,
    CAST(NULL AS DOUBLE) AS coverage
FROM named
