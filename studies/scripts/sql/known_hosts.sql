-- A row is one host that a rule or a list names, whether or not a page loads from it.
-- version: 1

SELECT host
FROM scripts.listed_hosts
