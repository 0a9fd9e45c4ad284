-- A row is one imported pair of known languages.
-- version: 1

SELECT source, target, pairs
FROM recipe.imported_pairs
WHERE pairs > 0 AND source NOT IN ('und', 'mul') AND target NOT IN ('und', 'mul')
