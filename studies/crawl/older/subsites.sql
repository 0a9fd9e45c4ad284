-- In formats 1 and 2, every site is a domain.
-- version: 1
-- from: pages 1

SELECT '' AS host, '' AS subsite
WHERE false
