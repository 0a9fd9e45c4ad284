-- A row is one library on the pages of one language.
-- version: 1
-- counts: library, language

SELECT library, language, layouts.domain, layouts.pages
FROM scripts.layout_libraries
JOIN scripts.layouts USING (layout)
