-- Their readers marked none.
-- version: 1
-- from: loads 1

SELECT layout FROM stored.loads WHERE false
