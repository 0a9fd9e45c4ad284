-- A row is one name that a layout loads. Its kind is library or file.
-- version: 1
-- split: domain

SELECT 'library' AS kind, library AS name, layout
FROM scripts.layout_libraries
UNION ALL
SELECT DISTINCT 'file', file, layout
FROM scripts.loads
WHERE file IS NOT NULL
