-- A row is one external host that has a known owner, or is known to have been compromised.
-- version: 1

SELECT DISTINCT host, owner, compromise, severity, link
FROM scripts.noted_hosts
