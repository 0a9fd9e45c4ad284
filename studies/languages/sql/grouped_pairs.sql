-- A row is one pair of languages in one group of linking domains.
-- version: 1
-- again: by_page

SELECT source, target, domain_group, sum(pairs) AS pairs
FROM languages.domain_pairs
JOIN crawl.numbered_domains USING (domain_id)
JOIN crawl.crawled_domains USING (domain)
GROUP BY source, target, domain_group
