-- A row is one pair of a linking and a linked top-level domain, with its measures.
-- version: 1

WITH totals AS (
    SELECT *, sum(pairs) OVER (PARTITION BY source) AS source_pairs FROM languages.suffix_counts
)

SELECT
    source,
    target,
    pairs,
    source_pairs,
    100 * pairs / source_pairs AS pair_share,
    domains,
    source_domains,
    100 * domains / source_domains AS domain_share,
    100 * platform_pairs / pairs AS platform_share,
    domains < $thin_domains AS thin
FROM totals
