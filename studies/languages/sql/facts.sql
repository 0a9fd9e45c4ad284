-- The one row holds the totals of the language study.
-- version: 1

SELECT
    (SELECT sum(pairs) FROM languages.language_pairs) AS pairs,
    (SELECT sum(pages) FROM languages.languages WHERE language <> 'und') AS pages_with_language,
    (SELECT sum(hosts) FROM languages.languages WHERE language NOT IN ('und', 'mul')) AS hosts_with_language,
    (SELECT count(*) FROM languages.labelled_links WHERE target NOT IN ('und', 'mul')) AS links_to_known,
    (SELECT count(*) FROM languages.labelled_links WHERE target = 'mul') AS links_to_mixed,
    (SELECT count(*) FROM languages.labelled_links_by_page) AS host_links_by_page,
    (SELECT count(*) FROM languages.labelled_links_by_page WHERE target NOT IN ('und', 'mul')) AS links_to_known_by_page,
    (SELECT count(*) FROM languages.labelled_links_by_page WHERE target = 'mul') AS links_to_mixed_by_page
