-- A row is one library on the pages of one language.
-- version: 1
-- order: pages DESC

SELECT library, language, sum(pages) AS pages, sum(domains) AS domains
FROM scripts.libraries_by_part
WHERE language <> ''
GROUP BY library, language
