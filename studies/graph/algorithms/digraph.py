"""The directed graph that every measure reads."""

from collections.abc import Iterable
from typing import TypeAlias

import numpy as np
import scipy  # which loads each of its parts on first use: they are slow to import, and only a study needs them
from numpy.typing import NDArray

Int32Array = NDArray[np.int32]
FloatArray = NDArray[np.float64]
EdgeBlocks = Iterable[tuple[Int32Array, Int32Array]]  # sources and targets, some at a time
Neighbours: TypeAlias = "scipy.sparse.csr_array[np.bool_, tuple[int, int]]"  # symmetric

_BLOCK_EDGES = 2**20


class Digraph:
    """Vertices 0 to `vertex_count` - 1, joined by distinct directed edges with no self loops.

    Edges are stored sorted, so no result depends on the order in which they were given.
    """

    def __init__(self, vertex_count: int, sources: Int32Array, targets: Int32Array) -> None:
        # Floats, because SciPy's graph routines would otherwise make a float copy on every call.
        self.adjacency: scipy.sparse.csr_array[np.float64, tuple[int, int]] = scipy.sparse.csr_array(
            (np.ones(len(sources)), (sources, targets)), shape=(vertex_count, vertex_count)
        )
        self.adjacency.sum_duplicates()
        if self.adjacency.nnz != len(sources):
            raise ValueError("An edge is given more than once.")
        if np.any(sources == targets):
            raise ValueError("An edge leads from a vertex to itself.")
        self.vertex_count = vertex_count
        self.edge_count = len(sources)

    @property
    def density(self) -> float | None:
        """The share of possible edges that exist, or None when no edge is possible."""
        if self.vertex_count < 2:
            return None
        return self.edge_count / (self.vertex_count * (self.vertex_count - 1))

    def in_degrees(self) -> Int32Array:
        return np.bincount(self.adjacency.indices, minlength=self.vertex_count).astype(np.int32)

    def out_degrees(self) -> Int32Array:
        return np.diff(self.adjacency.indptr).astype(np.int32)

    def edge_blocks(self) -> EdgeBlocks:
        sources = np.repeat(np.arange(self.vertex_count, dtype=np.int32), self.out_degrees())
        targets = self.adjacency.indices.astype(np.int32, copy=False)
        cuts = range(_BLOCK_EDGES, len(sources), _BLOCK_EDGES)
        return list(zip(np.split(sources, cuts), np.split(targets, cuts), strict=True))

    def among(self, vertices: Int32Array) -> "Digraph":
        """The edges between some vertices, which are numbered by their place in `vertices`."""
        edges = self.adjacency[vertices][:, vertices].tocoo()
        return Digraph(len(vertices), edges.row.astype(np.int32), edges.col.astype(np.int32))

    def undirected(self) -> Neighbours:
        """The symmetric adjacency matrix, in which a mutual link is one edge."""
        links = self.adjacency.astype(np.bool_)
        return scipy.sparse.csr_array(links + links.T)
