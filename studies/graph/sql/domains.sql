-- A row is one domain that was crawled or linked to, with its scores, its ranks, its type and its language.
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
),

votes AS (
    SELECT
        domain_id,
        language,
        row_number() OVER (PARTITION BY domain_id ORDER BY sum(pages) DESC, count(*) DESC, language) AS place
    FROM languages.hosts
    WHERE language <> 'und'
    GROUP BY domain_id, language
),

elected AS (
    SELECT domain_id, language FROM votes WHERE place = 1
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
    if(100 * typed_pages >= $type_share * pages, type, 'und') AS type,
    coalesce(language, 'und') AS language,
    harmonic_rank
FROM crawl.numbered_domains
JOIN graph.domain_ranks USING (domain_id)
LEFT JOIN types USING (domain_id)
LEFT JOIN elected USING (domain_id)
LEFT JOIN crawl.harmonic_ranks USING (domain)
