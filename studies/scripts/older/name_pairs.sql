-- Builds of format 1 hold the two kinds apart.
-- version: 1
-- from: library_pairs 1, file_pairs 1

SELECT 'library' AS kind, library AS name, other, pages, domains FROM stored.library_pairs
UNION ALL
SELECT 'file', file, other, pages, domains FROM stored.file_pairs
