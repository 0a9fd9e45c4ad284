-- A row is one of the most used names of a kind, with its bit in the masks of name_sets.
-- The most used has the highest bit, so that sorting by mask puts the sets of the broadest searches side by side.
-- version: 1

SELECT kind, name, CAST(1 AS BIGINT) << ($common_names - number) AS flag
FROM scripts.numbered_names
WHERE number <= $common_names
