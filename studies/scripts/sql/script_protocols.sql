-- A row is one way in which script tags name their source.
-- version: 1
-- parts: protocol

SELECT DISTINCT protocol, layout, domain, language, pages
FROM scripts.loads
WHERE protocol IS NOT NULL
