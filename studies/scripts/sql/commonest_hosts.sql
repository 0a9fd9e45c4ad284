-- A row is one file name, with the host that serves it to the most pages. A tie goes to the first by name.
-- version: 1

SELECT
    file,
    min_by(host, {'rarity': -pages, 'name': host}) AS commonest_host,
    min_by(host, {'rarity': -unknown_pages, 'name': host}) AS commonest_unknown_host
FROM scripts.file_hosts
GROUP BY file
