-- A row is what may be the host of a script that inline code names.
-- version: 1

SELECT DISTINCT host
FROM scripts.recognised_inline
