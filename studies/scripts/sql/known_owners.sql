-- A row is one name on the list of owners, with its owner, whether or not a page contacts it.
-- version: 1

SELECT host, owner
FROM scripts.listed_owners
