-- A row is one host that a script tag names.
-- version: 1
-- split: domain

SELECT DISTINCT host
FROM scripts.script_tags
