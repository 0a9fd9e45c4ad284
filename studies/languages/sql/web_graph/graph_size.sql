-- The one row holds the number of a web graph's vertices.
-- version: 1

SELECT count(*) AS vertices
FROM recipe.graph_vertices
