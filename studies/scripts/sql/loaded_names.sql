-- A row is one name that a layout loads. Its kind is library or file.
-- version: 1
-- split: domain

SELECT DISTINCT 'library' AS kind, library AS name, layout
FROM scripts.library_uses
UNION ALL
SELECT DISTINCT 'file', file, layout
FROM scripts.script_tags
WHERE file <> ''
