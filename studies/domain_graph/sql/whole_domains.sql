-- A row is one domain. Its id is its line among the ranks, so the best ranked have the lowest.
-- version: 1
-- shared: by all versions
-- order: id

SELECT * FROM recipe.whole_domains
