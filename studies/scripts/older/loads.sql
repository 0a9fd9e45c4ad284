-- Version 1 has no markup and implies nothing, so a WAT file shows its src attributes alone.
-- version: 2
-- from: loads 1

SELECT *, protocol IS NOT NULL AS in_wat
FROM stored.loads
