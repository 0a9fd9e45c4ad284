"""Weak and strong components, and the bow-tie around the largest strong one."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import sparse  # which loads csgraph on first use: it is slow to import, and a build does not need it

from studies.graph.algorithms.digraph import Digraph


@dataclass(frozen=True)
class Components:
    count: int
    largest_size: int
    # The lowest vertex that lies in a component of the largest size. None in an empty graph.
    largest_root: int | None


@dataclass(frozen=True)
class BowTie:
    """How many vertices lie in the largest strong component, lead to it, are reached from it, or neither."""

    core: int
    inward: int
    outward: int
    rest: int


def weak_components(graph: Digraph) -> Components:
    return _components(graph, "weak")


def strong_components(graph: Digraph) -> Components:
    return _components(graph, "strong")


def bow_tie(graph: Digraph, strong: Components) -> BowTie:
    """The bow-tie of a graph whose strong components are `strong`."""
    root, core = strong.largest_root, strong.largest_size
    if root is None:
        return BowTie(core=0, inward=0, outward=0, rest=0)
    # Every vertex of the core reaches all the others, so a search from one stands for them all.
    outward = len(sparse.csgraph.breadth_first_order(graph.adjacency, root, return_predecessors=False)) - core
    inward = len(sparse.csgraph.breadth_first_order(graph.adjacency.T, root, return_predecessors=False)) - core
    return BowTie(core, inward, outward, rest=graph.vertex_count - core - inward - outward)


def _components(graph: Digraph, connection: Literal["weak", "strong"]) -> Components:
    if graph.vertex_count == 0:
        return Components(count=0, largest_size=0, largest_root=None)
    count, labels = sparse.csgraph.connected_components(graph.adjacency, connection=connection)
    size_by_vertex = np.bincount(labels)[labels]
    root = int(size_by_vertex.argmax())
    return Components(int(count), int(size_by_vertex[root]), root)
