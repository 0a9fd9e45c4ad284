import pyarrow as pa
import pyarrow.parquet as pq

from ingest import storage
from studies.building.inputs import Inputs
from studies.building.steps import Output, Step
from studies.engine import Connection, parquet
from studies.languages.limits import EVIDENCE_HOSTS, THIN_DOMAINS, THIN_TOP_TARGET_SHARE


def _platforms(_: Connection, inputs: Inputs) -> pa.Table:
    return pa.Table.from_pylist([entry._asdict() for entry in inputs.platforms.entries])


def _directory_languages(connection: Connection, inputs: Inputs) -> pa.Table:
    parts = parquet(inputs.directory_files) if inputs.directory_files else "(SELECT *, 0 AS pages FROM pages LIMIT 0)"
    votes = f"""
        SELECT host, language, sum(pages) AS pages FROM {parts} SEMI JOIN numbered_hosts USING (host) GROUP BY ALL
    """
    return connection.sql(_majority_language(votes)).to_arrow_table()


def _imported_pairs(_: Connection, inputs: Inputs) -> pa.Table:
    return pq.read_table(storage.address(inputs.dataset.pairs_file), filesystem=storage.filesystem())


def _majority_language(votes: str) -> str:
    """At least 60% of a host's pages, in whole numbers so that exactly 60% counts."""
    return f"""
        SELECT host, CASE WHEN 5 * max(pages) >= 3 * sum(pages) THEN arg_max(language, pages) ELSE 'mul' END AS language
        FROM ({votes}) GROUP BY host
    """


# Reads pair_counts: source, target, pairs, domains, source_domains, top_target_pairs.
_LANGUAGE_PAIRS = Step(
    "language_pairs",
    Output.INDEX,
    f"""
    WITH totals AS (
        SELECT source AS language, sum(pairs) AS outgoing, sum(pairs) FILTER (source = target) AS within
        FROM pair_counts GROUP BY source
    ), pairs AS (
        SELECT *,
            sum(pairs) OVER (PARTITION BY source) AS source_pairs,
            -- The baseline of lift: pairs whose source is neither of this pair's two languages.
            sum(pairs) OVER () - source_pairs - if(source = target, 0, coalesce(outgoing, 0)) AS others,
            sum(pairs) OVER (PARTITION BY target) - pairs - if(source = target, 0, coalesce(within, 0))
                AS others_to_target
        FROM pair_counts LEFT JOIN totals ON language = target
    )
    SELECT source, target, pairs, source_pairs::BIGINT AS source_pairs, 100 * pairs / source_pairs AS pair_share,
        domains, source_domains, 100 * domains / source_domains AS domain_share,
        (pairs::HUGEINT * others) / nullif(source_pairs * others_to_target, 0) AS lift,
        100 * top_target_pairs / pairs AS top_target_share,
        domains < {THIN_DOMAINS} OR top_target_share >= {THIN_TOP_TARGET_SHARE} AS thin
    FROM pairs
    """,
)

STEPS = [
    Step("platforms", Output.SCRATCH, _platforms),
    Step("directory_languages", Output.SCRATCH, _directory_languages),
    Step(
        "sample_languages",
        Output.SCRATCH,
        _majority_language(
            "SELECT host, language, sum(pages) AS pages FROM group_crawled_hosts WHERE language <> 'und' GROUP BY ALL"
        ),
    ),
    Step(
        "hosts",
        Output.INDEX,
        """
        WITH platform_hosts AS (
            SELECT DISTINCT h.host, 'mul' AS language FROM numbered_hosts h JOIN platforms p USING (domain)
            WHERE h.host = p.host OR (p.with_subdomains AND ends_with(h.host, '.' || p.host))
        )
        SELECT h.*, coalesce(p.language, d.language, s.language, 'und') AS language,
            CASE WHEN p.language NOT NULL THEN 'platform list'
                 WHEN d.language NOT NULL THEN 'directory'
                 WHEN s.language NOT NULL THEN 'sample'
                 ELSE 'none' END AS language_source
        FROM numbered_hosts h
        LEFT JOIN platform_hosts p ON p.host = h.host
        LEFT JOIN directory_languages d ON d.host = h.host
        LEFT JOIN sample_languages s ON s.host = h.host
        ORDER BY host_id
        """,
    ),
    Step(
        "labelled_links",
        Output.SCRATCH,
        """
        SELECT s.language AS source, t.language AS target, source_id, target_id, s.domain_id, example,
            source NOT IN ('und', 'mul') AND target NOT IN ('und', 'mul') AS takes_part
        FROM host_links JOIN hosts s ON s.host_id = source_id JOIN hosts t ON t.host_id = target_id
        """,
    ),
    Step(
        "pair_hosts",
        Output.INDEX,
        f"""
        WITH ends AS (
            SELECT source, target, 'linking' AS side, source_id AS host_id, count(*) AS pairs, min(example) AS page
            FROM labelled_links WHERE takes_part GROUP BY ALL
            UNION ALL
            SELECT source, target, 'linked', target_id, count(*), min(example)
            FROM labelled_links WHERE takes_part GROUP BY ALL
        ), top AS (
            FROM ends
            QUALIFY row_number() OVER (PARTITION BY source, target, side ORDER BY pairs DESC, host_id)
                <= {EVIDENCE_HOSTS}
        )
        SELECT source, target, side, hosts.host, pairs, language_source, url AS example
        FROM top JOIN hosts USING (host_id) JOIN pages USING (page)
        ORDER BY source, target
        """,
    ),
    Step(
        "pair_counts",
        Output.SCRATCH,
        """
        FROM (
            SELECT source, target, count(*) AS pairs, count(DISTINCT domain_id) AS domains
            FROM labelled_links WHERE takes_part GROUP BY ALL
        )
        JOIN (
            SELECT language AS source, count(DISTINCT domain_id) AS source_domains
            FROM hosts WHERE pages > 0 GROUP BY ALL
        ) USING (source)
        JOIN (
            SELECT source, target, max(pairs) AS top_target_pairs FROM pair_hosts WHERE side = 'linked' GROUP BY ALL
        ) USING (source, target)
        """,
    ),
    _LANGUAGE_PAIRS,
    Step(
        "languages",
        Output.INDEX,
        """
        SELECT language, coalesce(pages, 0) AS pages, coalesce(hosts, 0) AS hosts, coverage
        FROM (SELECT language, count(*) AS pages FROM pages GROUP BY ALL)
        FULL JOIN (SELECT language, count(*) AS hosts FROM hosts GROUP BY ALL) USING (language)
        LEFT JOIN (
            SELECT source AS language, 100 * count(*) FILTER (target NOT IN ('und', 'mul')) / count(*) AS coverage
            FROM labelled_links GROUP BY source
        ) USING (language)
        """,
    ),
]

IMPORT_STEPS = [
    Step("imported_pairs", Output.SCRATCH, _imported_pairs),
    Step(
        "pair_counts",
        Output.SCRATCH,
        """
        SELECT *, NULL::BIGINT AS domains, NULL::BIGINT AS source_domains, NULL::BIGINT AS top_target_pairs
        FROM imported_pairs WHERE pairs > 0 AND source NOT IN ('und', 'mul') AND target NOT IN ('und', 'mul')
        """,
    ),
    _LANGUAGE_PAIRS,
    Step(
        "languages",
        Output.INDEX,
        """
        SELECT language, NULL::BIGINT AS pages, NULL::BIGINT AS hosts, NULL::DOUBLE AS coverage
        FROM (SELECT source AS language FROM language_pairs UNION SELECT target FROM language_pairs)
        """,
    ),
]

IMPORT_FACTS = {"pairs": "SELECT sum(pairs) FROM language_pairs"}

FACTS = IMPORT_FACTS | {
    "pages_with_language": "SELECT sum(pages) FROM languages WHERE language <> 'und'",
    "hosts_with_language": "SELECT sum(hosts) FROM languages WHERE language NOT IN ('und', 'mul')",
    "links_to_known": "SELECT count(*) FROM labelled_links WHERE target NOT IN ('und', 'mul')",
    "links_to_mixed": "SELECT count(*) FROM labelled_links WHERE target = 'mul'",
}
