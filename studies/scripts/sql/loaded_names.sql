-- A row is one name that a layout loads. Its kind is library or file.
-- version: 1
-- split: domain

SELECT DISTINCT 'library' AS kind, library AS name, layout
FROM scripts.loads
WHERE library IS NOT NULL
UNION ALL
SELECT DISTINCT 'file', file, layout
FROM scripts.loads
WHERE file IS NOT NULL
