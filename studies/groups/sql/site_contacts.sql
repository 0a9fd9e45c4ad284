-- A row is one third party of one site, as in contacts, but so that an owner's or a host's rows lie together.
-- version: 1
-- split: domain
-- runs: owner, host_domain

SELECT DISTINCT owner, host_domain, host, what, site_id
FROM scripts.contacts
JOIN groups.numbered_sites USING (site)
