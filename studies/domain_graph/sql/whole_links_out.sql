-- A row is one link from the domain `id` to the domain `other`.
-- version: 1
-- shared: by all versions
-- order: id, other

SELECT * FROM recipe.whole_links_out
