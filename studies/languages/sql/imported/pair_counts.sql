-- A row is one imported pair of languages. An import has no hosts or domains.
-- version: 1

SELECT
    source,
    target,
    pairs,
    CAST(NULL AS BIGINT) AS domains,
    CAST(NULL AS BIGINT) AS source_domains,
    CAST(NULL AS BIGINT) AS top_target_pairs
FROM recipe.imported_pairs
WHERE pairs > 0 AND source NOT IN ('und', 'mul') AND target NOT IN ('und', 'mul')
