-- A row is one of the top hosts at one end of a language pair in a web graph.
-- version: 1
-- order: source, target

WITH named AS (
    SELECT source, target, kind, host, domain_length, count
    FROM languages.graph_tallies
    JOIN recipe.graph_vertices ON id = vertex
)

SELECT
    source,
    target,
    kind AS side,
    array_to_string(list_reverse(string_split(host, '.')), '.') AS host,
    count AS pairs,
    'directory' AS language_source,
    CAST(NULL AS VARCHAR) AS example,
    array_to_string(list_reverse(string_split(left(host, domain_length), '.')), '.') AS domain
FROM named
