-- A row is one imported pair of languages. An import has no hosts or domains.
-- version: 1

SELECT
    source,
    target,
    pairs,
    CAST(NULL AS BIGINT) AS domains,
    CAST(NULL AS BIGINT) AS source_domains,
    CAST(NULL AS BIGINT) AS top_target_pairs
FROM languages.imported_counts
