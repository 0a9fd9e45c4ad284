-- A row is one link between hosts, with the language at each end.
-- version: 1

SELECT
    linking.language AS source,
    linked.language AS target,
    links.source_id,
    links.target_id,
    linking.domain_id,
    links.example,
    linking.language NOT IN ('und', 'mul') AND linked.language NOT IN ('und', 'mul') AS takes_part
FROM crawl.host_links AS links
JOIN languages.hosts AS linking ON linking.host_id = links.source_id
JOIN languages.hosts AS linked ON linked.host_id = links.target_id
