import numpy as np
import pyarrow as pa

from studies.building.inputs import Inputs
from studies.building.steps import Output, Step
from studies.engine import Connection
from studies.graph.digraph import Digraph
from studies.graph.ranking import ranks, site_scores


def _domain_ranks(connection: Connection, _: Inputs) -> pa.Table:
    count = connection.execute("SELECT count(*) FROM numbered_domains").fetchall()[0][0]
    edges = connection.execute(
        """
        SELECT s.domain_id AS source, t.domain_id AS target
        FROM links JOIN numbered_domains s ON s.domain = links.source JOIN numbered_domains t ON t.domain = links.target
        """
    ).fetchnumpy()
    graph = Digraph(count, np.asarray(edges["source"]), np.asarray(edges["target"]))
    scores = site_scores(graph)
    places = {f"{name}_rank": ranks(values) for name, values in scores.items()}
    return pa.table({"domain_id": np.arange(count, dtype=np.int32), **scores, **places})


STEPS = [
    Step("domain_ranks", Output.SCRATCH, _domain_ranks),
    Step(
        "domains",
        Output.INDEX,
        "FROM numbered_domains JOIN domain_ranks USING (domain_id) ORDER BY pagerank_rank, domain",
    ),
]

FACTS = {
    "whole_shards": "SELECT count(*) FROM shards WHERE state = 'done'",
    "most_links_in_a_shard": """
        SELECT max(links) FROM (
            SELECT count(*) AS links FROM (SELECT unnest(shards) AS shard FROM shard_links) GROUP BY shard
        )
    """,
    "most_pages_in_a_shard": "SELECT max(pages) FROM shards",
}
