-- A row is one host that a page on another domain loads a script from.
-- version: 1
-- split: domain

SELECT DISTINCT host
FROM scripts.loads
WHERE external
