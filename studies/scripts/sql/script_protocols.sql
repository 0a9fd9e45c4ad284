-- A row is one way in which script tags name their source.
-- version: 1
-- counts: protocol

SELECT DISTINCT protocol, layout, domain, pages
FROM scripts.loads
WHERE protocol IS NOT NULL
