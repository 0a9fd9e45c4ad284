import numpy as np

from studies.graph.algorithms.digraph import Digraph


def digraph(vertex_count, edges):
    sources, targets = np.array(list(edges), dtype=np.int32).reshape(-1, 2).T
    return Digraph(vertex_count, sources, targets)
