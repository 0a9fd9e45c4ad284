"""A connected part of a graph that is small enough to draw, and shows the heart of each large community."""

from collections.abc import Iterator
from itertools import islice, zip_longest

import numpy as np
import scipy

from studies.graph.algorithms.components import weak_components
from studies.graph.algorithms.digraph import Digraph, FloatArray, Int32Array, Neighbours
from studies.graph.algorithms.leiden import inside_communities


def choose_vertices(graph: Digraph, labels: Int32Array, leaders: Int32Array, communities: int, most: int) -> Int32Array:
    """Up to `most` vertices of the largest weak component, in which the largest `communities` take turns.

    Each starts from its `leaders`, which are in order of importance. Smaller communities fill any room that is left.
    """
    component = weak_components(graph).largest
    neighbours, inside = graph.undirected(), inside_communities(graph, labels).undirected()
    # A link to a dead end adds nothing to the picture, so it does not count.
    weights = inside.astype(np.float64) @ (np.diff(inside.indptr) > 1).astype(np.float64)
    present = np.unique(labels[component])
    chosen: dict[int, None] = {}
    for first in range(0, len(present), communities):
        taking_turns = present[first : first + communities]
        for leader in leaders[np.isin(labels[leaders], taking_turns)].tolist():
            # A way through its own community is better than a shorter one through others.
            way = _way_to(chosen, leader, inside) or _way_to(chosen, leader, neighbours) or [leader]
            chosen |= dict.fromkeys(way[: most - len(chosen)])
        growths = [_growth(inside, [v for v in chosen if labels[v] == label], weights) for label in taking_turns]
        in_turns = (vertex for turn in zip_longest(*growths) for vertex in turn if vertex is not None)
        chosen |= dict.fromkeys(islice(in_turns, most - len(chosen)))
        if len(chosen) == most:
            break
    return np.array(list(chosen), dtype=np.int32)


def choose_edges(graph: Digraph, labels: Int32Array, most: int) -> tuple[Int32Array, Int32Array]:
    """If there are too many: enough to keep the graph connected, then those inside communities, low vertices first."""
    edges = graph.adjacency.tocoo()
    order = np.lexsort((edges.col, edges.row, edges.row + edges.col, labels[edges.row] != labels[edges.col]))
    sources, targets = edges.row[order].astype(np.int32), edges.col[order].astype(np.int32)
    places = np.arange(1.0, len(order) + 1)
    tree = scipy.sparse.csgraph.minimum_spanning_tree(
        scipy.sparse.csr_array((places, (sources, targets)), shape=edges.shape)
    )
    kept = np.sort(np.argsort(~np.isin(places, tree.data), kind="stable")[:most])
    return sources[kept], targets[kept]


def _way_to(chosen: dict[int, None], goal: int, neighbours: Neighbours) -> list[int]:
    """A shortest path from any of the chosen vertices to the goal, without its start. Empty if there is none."""
    if goal in chosen:
        return [goal]
    nearest_first, toward_goal = scipy.sparse.csgraph.breadth_first_order(neighbours.astype(np.float64), goal)
    way = nearest_first[np.isin(nearest_first, list(chosen))][:1].tolist()
    while way and way[-1] != goal:
        way.append(int(toward_goal[way[-1]]))
    return list(way[1:])


def _growth(inside: Neighbours, start: list[int], weights: FloatArray) -> Iterator[int]:
    """The rest of a community. Next is always the vertex with the most edges to those before it, then the heaviest."""
    scores = weights / (weights.max() + 1)
    waiting = list(start)
    while True:
        for vertex in waiting:
            scores[inside.indices[inside.indptr[vertex] : inside.indptr[vertex + 1]]] += 1
        scores[waiting] = -np.inf
        if scores[best := int(scores.argmax())] < 1:
            return
        yield best
        waiting = [best]
