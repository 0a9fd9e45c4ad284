-- A row is one domain that was crawled or linked to, with its scores and ranks.
-- version: 1
-- order: pagerank_rank, domain_id

SELECT
    domain_id,
    domain,
    pages,
    in_degree,
    out_degree,
    pagerank,
    in_degree_rank,
    out_degree_rank,
    pagerank_rank
FROM crawl.numbered_domains
JOIN graph.domain_ranks USING (domain_id)
