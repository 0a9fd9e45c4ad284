-- A row is one host that a rule or a list names or covers, so it is spelled right.
-- version: 1

SELECT host FROM scripts.listed_hosts
UNION
SELECT host FROM scripts.host_notes
