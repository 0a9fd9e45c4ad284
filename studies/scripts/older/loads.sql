-- Version 1 has no markup and implies nothing, so a WAT file shows its src attributes alone.
-- version: 2
-- from: loads 1

SELECT *, protocol IS NOT NULL AS in_wat, if(protocol IS NULL, how, 'scripts') AS fact
FROM stored.loads
