"""Components and PageRank, from two arrays of edges to the results."""

import networkx as nx
import numpy as np

from studies.graph.algorithms.components import strong_components, weak_components
from studies.graph.algorithms.digraph import Digraph
from studies.graph.algorithms.pagerank import DAMPING, MAX_STEPS, TOLERANCE, pagerank
from tests.benchmarks import report
from tests.benchmarks.measuring import measured

_EDGES = 1_000_000


def run(_bench):
    vertex_count, sources, targets = _web_like_graph()
    report.heading(f"Graphs: CPU seconds at {vertex_count:,} vertices and {len(sources):,} edges")

    with measured() as ours:
        graph = Digraph(vertex_count, sources, targets)
        counts, ranks = (weak_components(graph).count, strong_components(graph).count), pagerank(graph)
    with measured() as baseline:
        plain = nx.DiGraph(zip(sources.tolist(), targets.tolist(), strict=True))
        plain_counts = nx.number_weakly_connected_components(plain), nx.number_strongly_connected_components(plain)
        # The same precision: NetworkX multiplies its tolerance by the number of vertices.
        plain_ranks = nx.pagerank(plain, DAMPING, max_iter=MAX_STEPS, tol=TOLERANCE / vertex_count)

    assert counts == plain_counts
    assert np.allclose(ranks, [plain_ranks[vertex] for vertex in range(vertex_count)], rtol=1e-4, atol=0)
    figures = f"{ours.cpu:.2f} against {baseline.cpu:.2f}"
    report.at_least("Components and PageRank, against NetworkX", figures, baseline.cpu / ours.cpu, 20)


def _web_like_graph():
    """A few sites get most of the links, and most sites are only linked to."""
    random, drawn = np.random.default_rng(0), 2 * _EDGES
    ends = np.column_stack([random.integers(_EDGES // 10, size=drawn), (5 * _EDGES) ** random.random(drawn)])
    edges = random.permutation(np.unique(ends.astype(np.int64), axis=0))
    edges = edges[edges[:, 0] != edges[:, 1]][:_EDGES]
    sites, numbers = np.unique(edges, return_inverse=True)
    return len(sites), *numbers.reshape(-1, 2).T.astype(np.int32)
