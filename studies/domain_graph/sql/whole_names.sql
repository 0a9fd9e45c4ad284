-- A row is one vertex: its name with the labels reversed, and its domain's id. They are mostly in order.
-- version: 1
-- shared: by all versions

SELECT * FROM recipe.whole_names
