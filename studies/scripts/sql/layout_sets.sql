-- A row is all the names of one kind that a layout loads, in the form of name_sets. A search reads these if part_sets
-- lacks its choice of pages.
-- version: 1
-- split: domain
-- order: kind, language, tld, common

WITH by_layout AS (
    SELECT
        kind,
        layout,
        bit_or(coalesce(flag, 0)) AS common,
        array_agg(name) FILTER (WHERE flag IS NULL) AS rare_names
    FROM scripts.loaded_names
    LEFT JOIN scripts.common_names USING (kind, name)
    GROUP BY kind, layout
)

SELECT
    kind,
    common,
    chr(10) || coalesce(array_to_string(list_sort(rare_names), chr(10)), '') || chr(10) AS rare,
    pages,
    example,
    layout,
    site,
    tld,
    language
FROM by_layout
JOIN scripts.layouts USING (layout)
