-- A row is one file name, with the host that serves it to the most pages. A tie goes to the first by name.
-- version: 1

WITH least AS (
    SELECT
        file,
        min({'rarity': -pages, 'name': host}) AS of_all,
        min({'rarity': -unknown_pages, 'name': host}) AS of_unknown
    FROM scripts.file_hosts
    GROUP BY file
)

SELECT file, of_all.name AS commonest_host, of_unknown.name AS commonest_unknown_host
FROM least
