-- A row is one way in which a layout loads a library.
-- version: 1
-- split: domain

SELECT
    layout,
    domain,
    pages,
    library,
    category,
    version,
    if(external, host, NULL) AS host,
    language,
    split_part(domain, '.', -1) AS tld
FROM scripts.recognised_tags
JOIN scripts.layouts USING (layout)
WHERE library IS NOT NULL
