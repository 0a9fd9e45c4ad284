-- A row is one version of a library with one advisory whose range holds it. A version that is outside every range has
-- one row with no advisory. One that cannot be judged has none.
-- version: 1

SELECT library, version, advisory, severity, link, summary
FROM scripts.judged_versions
