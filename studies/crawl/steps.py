from studies.building.steps import Output, Step, for_each_group
from studies.crawl.shards import shard_frame

STEPS = [
    Step("batch_pages", Output.BATCH, "SELECT page, shard, url, host, domain, language, invalid_links FROM captured"),
    Step("dealt_links", Output.DEALT, "SELECT page, shard, host, domain, language, links FROM captured"),
    for_each_group(
        ["dealt_links"],
        Step(
            "group_crawled_hosts",
            Output.PARTIAL,
            """
            SELECT host, domain, language, count(*) AS pages, list_distinct(list(shard)) AS shards
            FROM dealt_links GROUP BY ALL
            """,
        ),
        Step(
            "group_host_links",
            Output.PARTIAL,
            """
            SELECT host, link.host AS target_host, link.domain AS target_domain, min(page) AS example,
                list_distinct(list(shard)) AS shards
            FROM (SELECT shard, page, host, unnest(links) AS link FROM dealt_links) GROUP BY ALL
            """,
        ),
        Step(
            "group_links",
            Output.PARTIAL,
            """
            SELECT domain AS source, link.domain AS target, count(DISTINCT page) AS pages
            FROM (SELECT domain, page, unnest(links) AS link FROM dealt_links) GROUP BY ALL
            """,
        ),
    ),
    Step("shards", Output.INDEX, lambda _, inputs: shard_frame(inputs.shards)),
    Step("pages", Output.INDEX, "FROM batch_pages ORDER BY page"),
    Step(
        "seen_hosts",
        Output.SCRATCH,
        """
        SELECT host, domain, sum(pages)::BIGINT AS pages FROM (
            SELECT host, domain, pages FROM group_crawled_hosts
            UNION ALL SELECT target_host, target_domain, 0 FROM group_host_links
        ) GROUP BY ALL
        """,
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
    # These two list the shards that hold a host or link. Either may take several rows.
    Step(
        "shard_hosts", Output.INDEX, "SELECT host_id, shards FROM group_crawled_hosts JOIN numbered_hosts USING (host)"
    ),
    Step(
        "shard_links",
        Output.INDEX,
        """
        SELECT s.host_id AS source_id, t.host_id AS target_id, example, shards
        FROM group_host_links l
        JOIN numbered_hosts s ON s.host = l.host
        JOIN numbered_hosts t ON t.host = l.target_host
        """,
    ),
    Step(
        "host_links",
        Output.SCRATCH,
        "SELECT source_id, target_id, min(example) AS example FROM shard_links GROUP BY ALL",
    ),
    Step("links", Output.INDEX, "FROM group_links ORDER BY source, target"),
    Step("links_by_target", Output.INDEX, "FROM group_links ORDER BY target"),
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
