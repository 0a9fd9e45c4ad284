-- A row is one distinct set of libraries, or of files, that pages load. Searches read these, not the pages.
-- `common` has a bit for each of the common_names. `rare` holds the others, each between two line feeds, which no
-- name contains. A name is found sooner in such a string than in a list: see the benchmark `tricks`.
-- The sets of many pages come first, so that the examples of a broad search are found in the first row groups.
-- version: 1
-- order: kind, pages < 20, common

SELECT kind, common, rare, sum(pages) AS pages, min(example) AS example
FROM scripts.layout_sets
GROUP BY kind, common, rare
