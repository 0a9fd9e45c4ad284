-- A row is one library that a layout loads, however many of its scripts are that library.
-- version: 1
-- split: domain

SELECT
    library,
    category,
    layout,
    domain,
    language,
    pages,
    bool_or(how = 'tag') AS by_tag,
    bool_or(how = 'deferred') AS is_deferred,
    bool_or(how = 'inline') AS is_inline,
    bool_or(how = 'markup') AS by_markup,
    bool_or(how = 'implied') AS is_implied,
    bool_or(in_wat) AS in_wat
FROM scripts.loads
WHERE library IS NOT NULL
GROUP BY library, category, layout, domain, language, pages
