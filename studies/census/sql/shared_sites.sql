-- A row is one pair of languages under one public suffix, with the domains that publish in both.
-- version: 1

SELECT suffix, language AS source, other_language AS target, count(*) AS domains
FROM census.shared_domains
GROUP BY suffix, language, other_language
