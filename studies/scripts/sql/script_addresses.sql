-- A row is one address to recognise. Most hosts say nothing about a script, and are left blank.
-- version: 1
-- split: domain

SELECT DISTINCT coalesce(deciding_host, '') AS deciding_host, path, query
FROM scripts.script_tags
LEFT JOIN scripts.deciding_hosts ON deciding_host = host
