-- The one row holds the size of the statistics.
-- version: 1

SELECT count(DISTINCT crawl) AS stated_crawls, count(DISTINCT nullif(language, 'und')) AS stated_languages
FROM history.language_history
