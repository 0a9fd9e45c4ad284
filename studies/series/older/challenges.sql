-- Their readers marked none, so only script tags show one.
-- version: 1
-- from: loads 1

-- A challenge has few scripts, and to search the addresses of all would take as long as the rest of a count of moves.
WITH with_few_scripts AS (
    SELECT layout FROM stored.loads WHERE protocol IS NOT NULL GROUP BY layout HAVING count(*) <= 4
)

-- These patterns repeat those of sql/challenges.sql on purpose. Leave them, so that pinned versions keep their figures.
-- The first scripts are only a challenge's. The others are a guard's, which ordinary pages load beside their own.
SELECT layout
FROM stored.loads
JOIN with_few_scripts USING (layout)
WHERE protocol IS NOT NULL
GROUP BY layout
HAVING bool_or(
    regexp_matches(script, '/cdn-cgi/challenge-platform/.*orchestrate/|/[.]within[.]website/x/cmd/anubis/')
    OR regexp_matches(script, '[.]captcha-delivery[.]com/|/[.]well-known/ddos-guard/js-challenge/')
) OR bool_and(
    regexp_matches(script, '/cdn-cgi/challenge-platform/|/_Incapsula_Resource|/_fs-ch-|/aes([.]min)?[.]js')
    OR regexp_matches(script, '[.](awswaf[.]com|px-cloud[.]net|px-cdn[.]net|ddos-guard[.]net)/')
)
