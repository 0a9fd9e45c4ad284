-- The rules of 0.2.0 and before say of no library that it needs another.
-- version: 1
-- from: libraries 1

SELECT library, library AS need, library AS stand_ins
FROM stored.libraries
WHERE false
