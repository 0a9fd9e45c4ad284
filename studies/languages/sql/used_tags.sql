-- A row is one hreflang tag, without its region.
-- version: 1

SELECT DISTINCT tag FROM languages.alternate_tags
