"""PageRank by power iteration."""

import math

import numpy as np

from studies.graph.algorithms.digraph import Digraph, FloatArray

DAMPING = 0.85
# A bound on the change summed over all vertices. A bound per vertex, as NetworkX has, is met by the very
# first step once a graph has millions of vertices.
TOLERANCE = 1e-10
# Each step shrinks the change, which starts below 2, by at least the damping factor.
MAX_STEPS = math.ceil(math.log(TOLERANCE / 2, DAMPING))


def pagerank(graph: Digraph) -> FloatArray:
    """Each vertex's rank. Ranks sum to 1, and a vertex with no out-links shares its rank among all."""
    if graph.vertex_count == 0:
        return np.empty(0)
    out_degrees = graph.out_degrees()
    # Most sites of a sample were never crawled and have no out-links. Only their total rank affects the
    # others, and that is whatever the linking vertices leave, so the iteration can do without them.
    linking = np.flatnonzero(out_degrees)
    share_per_link = DAMPING / out_degrees[linking]
    links = graph.adjacency[linking]
    links_between_linking = links[:, linking].T

    def share_of_everyone(linking_ranks: FloatArray) -> float:
        return (1 - DAMPING * float(linking_ranks.sum())) / graph.vertex_count

    ranks = np.full(len(linking), 1 / graph.vertex_count)
    for _ in range(MAX_STEPS):
        previous = ranks
        ranks = links_between_linking @ (previous * share_per_link) + share_of_everyone(previous)
        if np.abs(ranks - previous).sum() < TOLERANCE:
            break
    return np.asarray(links.T @ (ranks * share_per_link) + share_of_everyone(ranks))
