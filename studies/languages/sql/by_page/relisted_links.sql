-- A row is one link as it is counted by page, where that may differ from its row in listed_links.
-- version: 1

SELECT
    linking.host AS source,
    linked.host AS target,
    links.source AS source_language,
    links.target AS target_language,
    pages.url AS page
FROM languages.labelled_links_by_page AS links
JOIN languages.hosts AS linking ON linking.host_id = links.source_id
JOIN languages.hosts AS linked ON linked.host_id = links.target_id
JOIN crawl.pages AS pages ON pages.page = links.example
WHERE is_relabelled
