"""Distances, checked against NetworkX and SciPy."""

from collections import Counter

import networkx as nx
import numpy as np
import pytest
from scipy.sparse.csgraph import shortest_path

from studies.graph.algorithms import distances
from studies.graph.algorithms.components import weak_components
from studies.graph.algorithms.distances import effective_diameter, sample_distances
from studies.graph.algorithms.distribution import Distribution
from tests.support.graphs import digraph

GRAPHS = {
    "karate club": nx.karate_club_graph(),
    "path": nx.path_graph(70),
    "star": nx.star_graph(130),
    "grid": nx.convert_node_labels_to_integers(nx.grid_2d_graph(9, 12)),
    "several components": nx.gnm_random_graph(200, 190, seed=1, directed=True),
    "no edges": nx.empty_graph(3),
}


def distances_of(graph, seed):
    return sample_distances(graph, weak_components(graph).largest, seed)


@pytest.mark.parametrize("reference", GRAPHS.values(), ids=GRAPHS)
def test_a_small_graph_is_measured_exactly(reference, monkeypatch):
    monkeypatch.setattr(distances, "_BLOCK_EDGES", 50)
    component = max(nx.connected_components(undirected := reference.to_undirected()), key=len)
    lengths = nx.all_pairs_shortest_path_length(undirected.subgraph(component))
    expected = Counter(length for _, to_others in lengths for length in to_others.values() if length)
    found = distances_of(digraph(len(reference), reference.edges), seed=1)
    assert (found.sources, dict(found.pairs.pairs())) == (len(component), expected)


def test_an_empty_graph_has_no_distances():
    found = distances_of(digraph(0, []), seed=1)
    assert (found.sources, found.pairs.total) == (0, 0)


@pytest.mark.parametrize(("pairs", "expected"), [([(1, 20), (2, 60), (3, 20)], 2.5), ([(1, 90), (2, 10)], 1)])
def test_the_effective_diameter_is_interpolated(pairs, expected):
    assert effective_diameter(Distribution.from_pairs(pairs)) == pytest.approx(expected)


def test_the_fewest_sources_come_close_to_all_pairs(monkeypatch):
    monkeypatch.setattr(distances, "EDGE_BUDGET", 0)
    graph = digraph(1500, nx.barabasi_albert_graph(1500, 2, seed=1).edges)
    exact = Distribution.of(shortest_path(graph.adjacency, directed=False).astype(np.int64).ravel()).at_least(1)
    samples = [distances_of(graph, seed) for seed in range(5)]
    assert len({found.pairs.mean for found in samples}) == 5
    for found in samples:
        assert (found.sources, found.pairs.total) == (64, 64 * 1499)
        assert found.pairs.mean == pytest.approx(exact.mean, rel=0.04)
        assert effective_diameter(found.pairs) == pytest.approx(effective_diameter(exact), rel=0.04)
