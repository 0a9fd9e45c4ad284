-- A row is as in name_sets, within one part of the pages: a language, or a top-level domain with a dot before it.
-- version: 1
-- order: kind, part, pages < 20, common

SELECT kind, language AS part, common, rare, sum(pages) AS pages, min(example) AS example
FROM scripts.layout_sets
GROUP BY kind, language, common, rare
UNION ALL
SELECT kind, '.' || tld, common, rare, sum(pages), min(example)
FROM scripts.layout_sets
GROUP BY kind, tld, common, rare
