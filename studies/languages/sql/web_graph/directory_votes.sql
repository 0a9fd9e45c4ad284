-- A row is some of a host's pages in one language. The host's labels are reversed, as in a web graph.
-- version: 1
-- order: host

SELECT array_to_string(list_reverse(string_split(host, '.')), '.') AS host, language, pages
FROM recipe.directory
