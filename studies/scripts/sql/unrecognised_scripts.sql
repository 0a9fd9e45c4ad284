-- A row is one file name, counted over the tags that no rule recognises.
-- version: 1
-- order: pages DESC, file

SELECT
    file,
    unknown_pages AS pages,
    unknown_domains AS domains,
    commonest_unknown_host AS commonest_host
FROM scripts.file_totals
JOIN scripts.commonest_hosts USING (file)
WHERE unknown_pages > 0
