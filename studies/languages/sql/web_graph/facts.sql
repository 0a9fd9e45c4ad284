-- The one row holds the totals of a web graph.
-- version: 1

WITH links AS (
    SELECT target, count FROM languages.graph_tallies WHERE kind = 'language pair'
)

SELECT
    (SELECT sum(pairs) FROM languages.language_pairs) AS pairs,
    (SELECT sum(count) FROM languages.graph_tallies WHERE kind = 'edges') AS edges,
    (SELECT sum(hosts) FROM languages.languages) AS hosts,
    (SELECT sum(hosts) FROM languages.languages WHERE language NOT IN ('und', 'mul')) AS hosts_with_language,
    (SELECT sum(count) FROM links) AS host_links,
    (SELECT sum(count) FROM links WHERE target NOT IN ('und', 'mul')) AS links_to_known,
    (SELECT sum(count) FROM links WHERE target = 'mul') AS links_to_mixed
