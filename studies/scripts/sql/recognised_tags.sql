-- A row is one script tag of a layout with one library that it loads, or with none if no rule recognises it.
-- version: 1
-- split: domain

WITH addressed AS (
    SELECT script_tags.*, coalesce(deciding_host, '') AS deciding_host
    FROM scripts.script_tags
    LEFT JOIN scripts.deciding_hosts ON deciding_host = host
)

SELECT layout, host, external, file, library, category, version
FROM addressed
LEFT JOIN scripts.recognised_addresses USING (deciding_host, path, query)
