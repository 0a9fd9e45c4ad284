-- A row is one link to the domain `id` from the domain `other`.
-- version: 1
-- shared: by all versions
-- order: id, other

SELECT * FROM recipe.whole_links_in
