-- A row is one kind of thing that pages take from any third party, or `any` for all kinds.
-- version: 1
-- parts: what

WITH by_kind AS (
    SELECT DISTINCT what, variant, domain, language, pages FROM scripts.contacts
)

SELECT what, variant, domain, language, pages FROM by_kind
UNION ALL
SELECT DISTINCT 'any', variant, domain, language, pages FROM by_kind
