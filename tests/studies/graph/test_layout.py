import networkx as nx
import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist

from studies.graph.algorithms.digraph import Digraph
from studies.graph.algorithms.node_positions import layout_3d

COMMUNITIES = np.repeat(np.arange(6, dtype=np.int32), 25)
NO_EDGES = np.empty(0, dtype=np.int32)


@pytest.fixture(scope="module")
def graph():
    edges = nx.planted_partition_graph(6, 25, 0.3, 0.03, seed=1, directed=True).edges
    return Digraph(len(COMMUNITIES), *np.array(edges, dtype=np.int32).T)


@pytest.fixture(scope="module")
def points(graph):
    return layout_3d(graph, COMMUNITIES, seed=1)


def test_the_seed_decides_the_layout(graph, points):
    assert np.array_equal(layout_3d(graph, COMMUNITIES, seed=1), points)
    assert not np.allclose(layout_3d(graph, COMMUNITIES, seed=-1), points)


def test_points_spread_through_the_ball_without_touching(points):
    assert np.linalg.norm(points, axis=1).max() == pytest.approx(1)
    assert np.ptp(points, axis=0).min() > 1.4
    assert pdist(points).min() > 0.05


def test_every_vertex_is_nearest_to_the_centre_of_its_own_community(points):
    centres = [points[label == COMMUNITIES].mean(axis=0) for label in range(6)]
    assert np.array_equal(cdist(points, centres).argmin(axis=1), COMMUNITIES)


@pytest.mark.parametrize("count", [0, 1, 2, 30])
def test_a_graph_with_no_edges_lies_in_the_ball(count):
    points = layout_3d(Digraph(count, NO_EDGES, NO_EDGES), np.arange(count, dtype=np.int32), seed=1)
    assert points.shape == (count, 3)
    assert np.all(np.linalg.norm(points, axis=1) <= 1 + 1e-12)
