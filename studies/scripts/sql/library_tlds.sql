-- A row is one library on the pages of one top-level domain.
-- version: 1
-- order: pages DESC

SELECT library, tld, pages, domains
FROM scripts.libraries_by_part
WHERE language = ''
