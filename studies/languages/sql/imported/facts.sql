-- The one row holds the total of the imported pairs.
-- version: 1

SELECT sum(pairs) AS pairs
FROM languages.imported_counts
