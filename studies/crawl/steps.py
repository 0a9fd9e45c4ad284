from studies.building.steps import Output, Step
from studies.crawl.shards import shard_frame

STEPS = [
    Step("batch_pages", Output.PARTIAL, "SELECT page, shard, url, host, domain, language, invalid_links FROM captured"),
    Step(
        "page_links",
        Output.BATCH,
        """
        SELECT shard, page, host, domain, link.host AS target_host, link.domain AS target_domain
        FROM (SELECT shard, page, host, domain, unnest(links) AS link FROM captured)
        """,
    ),
    Step(
        "batch_hosts",
        Output.PARTIAL,
        """
        SELECT host, domain, count(*) AS pages FROM captured GROUP BY ALL
        UNION ALL
        SELECT DISTINCT target_host, target_domain, 0 FROM page_links
        """,
    ),
    Step(
        "batch_host_links",
        Output.PARTIAL,
        "SELECT shard, host, target_host, min(page) AS example FROM page_links GROUP BY ALL",
    ),
    Step(
        "batch_domain_links",
        Output.PARTIAL,
        "SELECT domain, target_domain, count(DISTINCT page) AS pages FROM page_links GROUP BY ALL",
    ),
    Step("shards", Output.INDEX, lambda _, inputs: shard_frame(inputs.shards)),
    Step("pages", Output.INDEX, "FROM batch_pages ORDER BY page"),
    Step(
        "seen_hosts", Output.SCRATCH, "SELECT host, domain, sum(pages)::BIGINT AS pages FROM batch_hosts GROUP BY ALL"
    ),
    # Numbers follow the alphabet, so that they do not depend on the order in which anything was read.
    Step(
        "numbered_domains",
        Output.SCRATCH,
        """
        SELECT (row_number() OVER (ORDER BY domain) - 1)::INTEGER AS domain_id, domain, pages
        FROM (SELECT domain, sum(pages)::BIGINT AS pages FROM seen_hosts GROUP BY ALL)
        """,
    ),
    # min(), since shards read under different suffix lists can disagree about a host's domain.
    Step(
        "numbered_hosts",
        Output.SCRATCH,
        """
        SELECT (row_number() OVER (ORDER BY host) - 1)::INTEGER AS host_id, host, domain_id, domain, seen.pages
        FROM (SELECT host, min(domain) AS domain, sum(pages)::BIGINT AS pages FROM seen_hosts GROUP BY ALL) seen
        JOIN numbered_domains USING (domain)
        """,
    ),
    Step(
        "shard_hosts",
        Output.INDEX,
        "SELECT shard, host_id FROM (SELECT DISTINCT shard, host FROM pages) JOIN numbered_hosts USING (host)",
    ),
    Step(
        "shard_links",
        Output.INDEX,
        """
        SELECT shard, s.host_id AS source_id, t.host_id AS target_id, example
        FROM batch_host_links l
        JOIN numbered_hosts s ON s.host = l.host
        JOIN numbered_hosts t ON t.host = l.target_host
        """,
    ),
    Step(
        "host_links",
        Output.SCRATCH,
        "SELECT source_id, target_id, min(example) AS example FROM shard_links GROUP BY ALL",
    ),
    Step(
        "links",
        Output.INDEX,
        """
        SELECT domain AS source, target_domain AS target, sum(pages)::BIGINT AS pages
        FROM batch_domain_links GROUP BY ALL ORDER BY source, target
        """,
    ),
]

FACTS = {
    "pages": "SELECT count(*) FROM pages",
    "invalid_links": "SELECT sum(invalid_links) FROM pages",
    "hosts": "SELECT count(*) FROM numbered_hosts",
    "crawled_hosts": "SELECT count(*) FROM numbered_hosts WHERE pages > 0",
    "domains": "SELECT count(*) FROM numbered_domains",
    "crawled_domains": "SELECT count(*) FROM numbered_domains WHERE pages > 0",
    "host_links": "SELECT count(*) FROM host_links",
    "links": "SELECT count(*) FROM links",
}
