-- A row is one link between hosts, by their names, with their languages and the first page that holds it.
-- version: 1
-- order: source, target

SELECT
    linking.host AS source,
    linked.host AS target,
    links.source AS source_language,
    links.target AS target_language,
    pages.url AS page
FROM languages.labelled_links AS links
JOIN languages.hosts AS linking ON linking.host_id = links.source_id
JOIN languages.hosts AS linked ON linked.host_id = links.target_id
JOIN crawl.pages AS pages ON pages.page = links.example
