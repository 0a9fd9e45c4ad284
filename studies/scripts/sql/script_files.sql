-- A row is one file name.
-- version: 1
-- order: pages DESC, file

SELECT file, pages, domains, commonest_host
FROM scripts.file_totals
JOIN scripts.commonest_hosts USING (file)
