-- A row is one owner with one kind of thing that pages take from any of its hosts, or with `any` for all kinds.
-- version: 1
-- parts: owner, what

WITH by_kind AS (
    SELECT DISTINCT owner, what, variant, domain, language, pages FROM scripts.contacts WHERE owner IS NOT NULL
)

SELECT owner, what, variant, domain, language, pages FROM by_kind
UNION ALL
SELECT DISTINCT owner, 'any', variant, domain, language, pages FROM by_kind
