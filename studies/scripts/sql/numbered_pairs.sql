-- A row is two numbered_names of one kind that are loaded together, the more used one first.
-- version: 1
-- split: domain
-- sums: pages, domains

WITH members AS (
    SELECT kind, number, layout, domain, pages
    FROM scripts.loaded_names
    JOIN scripts.numbered_names USING (kind, name)
    JOIN scripts.layouts USING (layout)
)

SELECT
    kind,
    one.number AS number,
    other.number AS other_number,
    sum(one.pages) AS pages,
    count(DISTINCT one.domain) AS domains
FROM members AS one
JOIN members AS other USING (kind, layout)
WHERE one.number < other.number
GROUP BY kind, one.number, other.number
