-- A row is the language of one host according to one judge: the sample or the directory.
-- version: 1

SELECT
    judge,
    host,
    if(100 * max(pages) >= $host_language_share * sum(pages), max_by(language, pages), 'mul') AS language
FROM languages.host_votes
GROUP BY judge, host
