-- A row is two libraries, or two of the most used files, that are loaded together. Each pair is listed both ways.
-- version: 1
-- order: kind, name

WITH named_pairs AS (
    SELECT pairs.kind, one.name, other.name AS other, pages, domains
    FROM scripts.numbered_pairs AS pairs
    JOIN scripts.numbered_names AS one ON one.kind = pairs.kind AND one.number = pairs.number
    JOIN scripts.numbered_names AS other ON other.kind = pairs.kind AND other.number = pairs.other_number
)

SELECT kind, name, other, pages, domains FROM named_pairs
UNION ALL
SELECT kind, other, name, pages, domains FROM named_pairs
