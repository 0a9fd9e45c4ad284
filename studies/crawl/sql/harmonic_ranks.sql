-- A row is one of Common Crawl's top million domains, with its rank.
-- version: 1

SELECT domain, harmonic_rank FROM recipe.ranks
