-- A row is two numbered_names of one kind that are loaded together, the more used one first.
-- version: 1
-- split: domain
-- sums: pages, domains

-- Most domains have one layout. Only the others need telling apart, and a number is quicker for that than a name.
WITH weighed AS (
    SELECT
        layout,
        pages,
        if(count(*) OVER (PARTITION BY domain) > 1, min(layout) OVER (PARTITION BY domain), NULL) AS shared_domain
    FROM scripts.layouts
),

members AS (
    SELECT kind = 'file' AS is_file, number, layout, shared_domain, pages
    FROM scripts.loaded_names
    JOIN scripts.numbered_names USING (kind, name)
    JOIN weighed USING (layout)
)

SELECT
    if(is_file, 'file', 'library') AS kind,
    one.number AS number,
    other.number AS other_number,
    sum(one.pages) AS pages,
    count(*) - count(one.shared_domain) + count(DISTINCT one.shared_domain) AS domains
FROM members AS one
JOIN members AS other USING (is_file, layout)
WHERE one.number < other.number
GROUP BY is_file, one.number, other.number
