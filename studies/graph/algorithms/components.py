"""Weak and strong components, and the bow-tie around the largest strong one."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import scipy

from studies.graph.algorithms.digraph import Digraph, Int32Array


@dataclass(frozen=True, eq=False)
class Components:
    count: int
    # The vertices of the largest, in ascending order. Of equal ones, it is that with the lowest vertex.
    largest: Int32Array

    @property
    def largest_size(self) -> int:
        return len(self.largest)


def weak_components(graph: Digraph) -> Components:
    return _components(graph, "weak")


def strong_components(graph: Digraph) -> Components:
    return _components(graph, "strong")


def bow_tie(graph: Digraph, strong: Components) -> dict[str, int]:
    """How many vertices lie in the largest of the `strong` components, lead to it, are reached from it, or neither."""
    core, inward, outward = strong.largest_size, 0, 0
    if core:
        root = int(strong.largest[0])
        # Every vertex of the core reaches all the others, so a search from one stands for them all.
        outward = len(scipy.sparse.csgraph.breadth_first_order(graph.adjacency, root, return_predecessors=False)) - core
        inward = (
            len(scipy.sparse.csgraph.breadth_first_order(graph.adjacency.T, root, return_predecessors=False)) - core
        )
    return {"core": core, "in": inward, "out": outward, "rest": graph.vertex_count - core - inward - outward}


def _components(graph: Digraph, connection: Literal["weak", "strong"]) -> Components:
    if graph.vertex_count == 0:
        return Components(count=0, largest=np.empty(0, dtype=np.int32))
    count, labels = scipy.sparse.csgraph.connected_components(graph.adjacency, connection=connection)
    largest = labels[np.bincount(labels)[labels].argmax()]
    return Components(int(count), np.flatnonzero(labels == largest).astype(np.int32))
