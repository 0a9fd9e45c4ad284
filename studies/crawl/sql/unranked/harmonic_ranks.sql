-- A dataset that was given no ranks has no row.
-- version: 1

SELECT domain, CAST(NULL AS INTEGER) AS harmonic_rank FROM recipe.sites WHERE false
