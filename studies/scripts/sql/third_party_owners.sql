-- A row is one owner with one kind of thing that pages take from any of its hosts, or with `any` for all kinds.
-- version: 1
-- counts: owner, what

WITH by_kind AS (
    SELECT DISTINCT owner, what, variant, domain, pages FROM scripts.contacts WHERE owner IS NOT NULL
)

SELECT owner, what, variant, domain, pages FROM by_kind
UNION ALL
SELECT DISTINCT owner, 'any', variant, domain, pages FROM by_kind
