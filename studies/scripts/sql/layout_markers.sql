-- A row is one marker in the HTML of a layout. WAT files and older page tables show only the last generator tag.
-- version: 1
-- split: domain

WITH marked AS (
    SELECT layout, markers, traits.generator AS last_generator
    FROM scripts.layouts
    JOIN recipe.page_tables ON page = layout
    WHERE array_length(markers) > 0 OR traits.generator IS NOT NULL
),

each_marker AS (
    SELECT layout, unnest(markers) AS marker FROM marked
)

SELECT layout, marker.name AS name, marker.value AS value, false AS in_wat FROM each_marker
UNION ALL
SELECT layout, 'generator', last_generator, true FROM marked WHERE last_generator IS NOT NULL
