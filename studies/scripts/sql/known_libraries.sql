-- A row is one library that the build would have counted: it has a rule, or a page loads it as a package.
-- version: 1

SELECT library FROM scripts.ruled_libraries
UNION
SELECT library FROM scripts.libraries
