from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa

from studies.graph.algorithms.digraph import Digraph
from studies.graph.algorithms.ranking import ranks, site_scores
from studies.index.lists import Lists
from studies.index.products import PythonProduct

_LINK = pa.schema({"source_id": pa.int32(), "target_id": pa.int32()})


def _domain_ranks(
    _: Lists, totals: Iterable[pa.RecordBatch], links: Iterable[pa.RecordBatch]
) -> Iterator[pa.RecordBatch]:
    (count,) = pa.Table.from_batches(totals)["domains"].to_pylist()
    sources, targets = (column.to_numpy() for column in pa.Table.from_batches(links, _LINK).columns)
    scores = site_scores(Digraph(count, sources, targets))
    places = {f"{name}_rank": ranks(values) for name, values in scores.items()}
    yield pa.record_batch({"domain_id": np.arange(count, dtype=np.int32), **scores, **places}, DOMAIN_RANKS.schema)


DOMAIN_RANKS = PythonProduct(
    name="graph.domain_ranks",
    version=1,
    row="A row is one domain's degrees and PageRank, and its place by each.",
    reads=("crawl.facts", "graph.numbered_links"),
    schema=pa.schema(
        {"domain_id": pa.int32(), "in_degree": pa.int32(), "out_degree": pa.int32(), "pagerank": pa.float64()}
        | dict.fromkeys(("in_degree_rank", "out_degree_rank", "pagerank_rank"), pa.int32())
    ),
    make=_domain_ranks,
)
