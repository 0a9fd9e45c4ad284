-- A row is one library that a page loads, with one that it cannot run without, directly or through others.
-- version: 1

SELECT library, need, min(array_to_string(stand_ins, ' or ')) AS stand_ins
FROM scripts.needed_libraries
WHERE library IN (SELECT library FROM scripts.libraries)
GROUP BY library, need
