-- A row is one name on the list of owners, with its owner and the domains that contact that owner, which may be none.
-- version: 1

SELECT host, owner, coalesce(domains, 0) AS domains
FROM scripts.listed_owners
LEFT JOIN (SELECT owner, domains FROM scripts.third_party_owners WHERE what = 'any') USING (owner)
