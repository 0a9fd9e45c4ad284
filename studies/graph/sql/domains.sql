-- A row is one domain that was crawled or linked to, with its scores, its ranks and its type.
-- version: 1
-- order: pagerank_rank, domain_id

-- A domain that was only linked to has no pages, and so only the type of its suffix.
WITH tallies AS (
    SELECT domain_id, type, sum(pages) AS typed_pages
    FROM site_types.typed_hosts
    WHERE pages > 0 OR type IN ('government', 'education')
    GROUP BY domain_id, type
),

types AS (
    SELECT domain_id, max_by(type, typed_pages) AS type, max(typed_pages) AS typed_pages
    FROM tallies
    GROUP BY domain_id
)

SELECT
    domain_id,
    domain,
    pages,
    in_degree,
    out_degree,
    pagerank,
    in_degree_rank,
    out_degree_rank,
    pagerank_rank,
    if(100 * typed_pages >= $type_share * pages, type, 'und') AS type
FROM crawl.numbered_domains
JOIN graph.domain_ranks USING (domain_id)
LEFT JOIN types USING (domain_id)
