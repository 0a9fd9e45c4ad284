-- A row is one ranked domain, and a dataset that was given no ranks has none.
-- version: 1

SELECT domain, CAST(NULL AS INTEGER) AS harmonic_rank FROM recipe.sites WHERE false
