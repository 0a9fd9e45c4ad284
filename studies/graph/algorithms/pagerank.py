"""PageRank by power iteration."""

import math
from collections.abc import Callable

import numpy as np

from studies.graph.algorithms.digraph import Digraph, EdgeBlocks, FloatArray, Int32Array

DAMPING = 0.85
# A bound on the change summed over all vertices. A bound per vertex, as NetworkX has, is met by the very
# first step once a graph has millions of vertices.
TOLERANCE = 1e-10
# Each step shrinks the change, which starts below 2, by at least the damping factor.
MAX_STEPS = math.ceil(math.log(TOLERANCE / 2, DAMPING))


def pagerank(graph: Digraph) -> FloatArray:
    return streamed_pagerank(graph.out_degrees(), graph.edge_blocks(), hold=list)


def streamed_pagerank(
    out_degrees: Int32Array, edges: EdgeBlocks, hold: Callable[[EdgeBlocks], EdgeBlocks]
) -> FloatArray:
    """Each vertex's rank. Ranks sum to 1, and a vertex with no out-links shares its rank among all.

    It holds one block of edges at a time, and reads `edges` twice. `hold` keeps other blocks to be read many times.
    Edges must come in the order of their sources: floats then add up alike however they are cut into blocks.
    """
    if not (vertex_count := len(out_degrees)):
        return np.empty(0)
    # Most sites of a sample were never crawled and have no out-links. Only their total rank affects the
    # others, and that is whatever the linking vertices leave, so the iteration can do without them.
    is_linking = out_degrees > 0
    place = np.cumsum(is_linking, dtype=np.int32) - 1
    share_per_link = DAMPING / out_degrees[is_linking]
    between_linking = hold(
        (place[sources[kept]], place[targets[kept]]) for sources, targets in edges for kept in [is_linking[targets]]
    )

    def step(linking_ranks: FloatArray, blocks: EdgeBlocks, receivers: int) -> FloatArray:
        passed_on, received = linking_ranks * share_per_link, np.zeros(receivers)
        for sources, targets in blocks:
            np.add.at(received, targets, passed_on[sources])
        received += (1 - DAMPING * float(linking_ranks.sum())) / vertex_count
        return received

    ranks = np.full(len(share_per_link), 1 / vertex_count)
    for _ in range(MAX_STEPS):
        previous, ranks = ranks, step(ranks, between_linking, len(ranks))
        if np.abs(ranks - previous).sum() < TOLERANCE:
            break
    return step(ranks, ((place[sources], targets) for sources, targets in edges), vertex_count)
