-- A row is one company or project behind external script hosts.
-- version: 1
-- parts: owner

SELECT DISTINCT owner, layout, domain, language, pages
FROM scripts.loads
JOIN scripts.noted_hosts USING (host)
WHERE external AND owner IS NOT NULL
