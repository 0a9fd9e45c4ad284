-- A row is one host with a language that hreflang gives it, on a page of its own domain.
-- version: 1

SELECT DISTINCT host, domain, language
FROM languages.alternate_tags
JOIN languages.tag_languages USING (tag)
