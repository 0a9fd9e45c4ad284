"""Communities of high modularity, by the Leiden algorithm on the undirected, unweighted graph."""

from typing import NamedTuple

import graspologic_native
import numpy as np

from studies.graph.algorithms.communities import number_by_size
from studies.graph.algorithms.digraph import Digraph, Int32Array
from studies.graph.algorithms.ranking import top_vertices

_ITERATIONS = 3  # each starts from the last one's communities


class Partition(NamedTuple):
    labels: Int32Array  # by vertex; 0 is the largest community
    modularity: float | None  # a graph with no edges has none


def best_linked(graph: Digraph, most_vertices: int, most_edges: int) -> Int32Array:
    """The vertices with the most edges, best first, for as long as neither they nor the edges among them are too many.

    PageRank would choose badly: in a sample it ranks last the crawled sites, which make all the links.
    """
    vertices = top_vertices(graph.in_degrees() + graph.out_degrees(), most_vertices)
    edges = graph.among(vertices).adjacency.tocoo()
    edges_so_far = np.cumsum(np.bincount(np.maximum(edges.row, edges.col), minlength=len(vertices)))
    return vertices[edges_so_far <= most_edges]


def leiden_communities(graph: Digraph, seed: int) -> Partition:
    labels = np.arange(graph.vertex_count, dtype=np.int32)
    if not graph.edge_count:
        return Partition(labels, None)
    links = graph.undirected()
    _, found = graspologic_native.leiden_csr(
        links.indptr.astype(np.int64),
        links.indices.astype(np.int32),
        np.ones(links.nnz),
        graph.vertex_count,
        iterations=_ITERATIONS,
        seed=seed % 2**64,
    )
    labels[list(found)] = list(found.values())
    labels = number_by_size(labels)

    own, other = np.repeat(labels, np.diff(links.indptr)), labels[links.indices]
    return Partition(labels, float(np.mean(own == other) - np.sum((np.bincount(own) / links.nnz) ** 2)))


def inside_communities(graph: Digraph, labels: Int32Array) -> Digraph:
    """The graph without the edges that join two communities."""
    edges = graph.adjacency.tocoo()
    inside = labels[edges.row] == labels[edges.col]
    return Digraph(graph.vertex_count, edges.row[inside].astype(np.int32), edges.col[inside].astype(np.int32))
