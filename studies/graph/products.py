"""The ranks of all domains, in memory that grows with the domains and not with their links."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa

from studies.builds.lists import Lists
from studies.builds.products import Batches, PythonProducts, Rows, WorkerProduct, text_columns
from studies.graph.algorithms.digraph import EdgeBlocks, Int32Array
from studies.graph.algorithms.pagerank import streamed_pagerank
from studies.graph.algorithms.ranking import ranks
from studies.graph.lists import ASSETS_AMONG_RANKS
from studies.languages.lists import hosts_on

PRODUCTS = PythonProducts()

_ROWS_AT_A_TIME = 2**20
_SCHEMA = pa.schema(
    {"domain_id": pa.int32(), "in_degree": pa.int32(), "out_degree": pa.int32(), "pagerank": pa.float64()}
    | dict.fromkeys(("in_degree_rank", "out_degree_rank", "pagerank_rank"), pa.int32())
)


class _EdgesOnDisk:
    """Eight bytes a link, in a file that is gone once nothing refers to it."""

    def __init__(self, folder: Path, blocks: EdgeBlocks) -> None:
        self._file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115
        self._sizes = [self._file.write(np.stack(block).tobytes()) for block in blocks]

    def __iter__(self) -> Iterator[tuple[Int32Array, Int32Array]]:
        self._file.seek(0)
        for size in self._sizes:
            sources, targets = np.frombuffer(self._file.read(size), np.int32).reshape(2, -1)
            yield sources, targets


@PRODUCTS.declare(WorkerProduct, text_columns("domain"))
def asset_domains(lists: Lists, _: Path) -> Rows:
    """A row is one domain that the asset list names itself, and not only by some of its hosts."""
    yield sorted({(one.domain,) for one in hosts_on(ASSETS_AMONG_RANKS, lists) if one.host == one.domain})


@PRODUCTS.declare(WorkerProduct, _SCHEMA, "crawl.facts", "graph.numbered_links")
def domain_ranks(_: Lists, scratch: Path, totals: Batches, links: Batches) -> Rows:
    """A row is one domain's degrees and PageRank, and its place by each."""
    (count,) = pa.Table.from_batches(totals)["domains"].to_pylist()
    edges = _EdgesOnDisk(scratch, ((batch["source_id"].to_numpy(), batch["target_id"].to_numpy()) for batch in links))
    out_degree, in_degree = np.zeros((2, count), np.int32)
    for sources, targets in edges:
        np.add.at(out_degree, sources, np.int32(1))
        np.add.at(in_degree, targets, np.int32(1))
    pagerank = streamed_pagerank(out_degree, edges, hold=partial(_EdgesOnDisk, scratch))
    scores = {"in_degree": in_degree, "out_degree": out_degree, "pagerank": pagerank}
    places = {f"{name}_rank": ranks(values) for name, values in scores.items()}
    table = pa.table({"domain_id": np.arange(count, dtype=np.int32), **scores, **places}, _SCHEMA)
    yield from table.to_batches(_ROWS_AT_A_TIME)
