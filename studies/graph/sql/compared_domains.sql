-- A row is one of the whole graph's best domains by PageRank, or a domain of assets, which no top list holds.
-- version: 1

WITH best AS (
    SELECT domain, pagerank_rank
    FROM recipe.ranks
    ANTI JOIN graph.asset_domains USING (domain)
    ORDER BY pagerank_rank, domain
    LIMIT $compared_domains
)

SELECT domain, pagerank_rank, false AS is_asset FROM best
UNION ALL
SELECT domain, pagerank_rank, true AS is_asset FROM graph.asset_domains LEFT JOIN recipe.ranks USING (domain)
