-- A row is one host of another domain, with one kind of thing that pages take from it.
-- version: 1
-- parts: host, host_domain, owner, what

SELECT host, host_domain, owner, what, domain, language, pages
FROM scripts.contacts
