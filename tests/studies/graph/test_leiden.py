"""The communities that the networks show, and the part of them that is drawn."""

from collections import Counter

import networkx as nx
import numpy as np
import pytest

from studies.graph.algorithms.excerpt import choose_edges, choose_vertices
from studies.graph.algorithms.leiden import best_linked, leiden_communities
from studies.graph.networks.membership import name_community
from tests.support.graphs import digraph

GRAPHS = {
    "karate club": nx.Graph(nx.karate_club_graph().edges),
    "planted": nx.planted_partition_graph(6, 25, 0.3, 0.02, seed=1, directed=True),
    "mostly isolated": nx.gnm_random_graph(200, 70, seed=1, directed=True),
    "tree": nx.barabasi_albert_graph(300, 1, seed=1),
    "path": nx.path_graph(400),
}


@pytest.fixture(scope="module", params=GRAPHS.values(), ids=GRAPHS)
def divided(request):
    graph = digraph(len(request.param), request.param.edges)
    return request.param.to_undirected(), graph, leiden_communities(graph, seed=1)


def test_communities_are_connected_and_as_good_as_those_of_networkx(divided):
    reference, graph, (labels, modularity) = divided
    parts = [set(np.flatnonzero(labels == label).tolist()) for label in range(labels.max() + 1)]
    assert modularity == pytest.approx(nx.community.modularity(reference, parts))
    assert modularity >= nx.community.modularity(reference, nx.community.louvain_communities(reference, seed=1)) - 0.01
    assert all(nx.is_connected(reference.subgraph(part)) for part in parts)
    assert [len(part) for part in parts] == sorted(map(len, parts), reverse=True)
    assert np.array_equal(leiden_communities(graph, seed=1).labels, labels)


def test_without_edges_every_vertex_is_a_community():
    labels, modularity = leiden_communities(digraph(3, []), seed=1)
    assert (labels.tolist(), modularity) == ([0, 1, 2], None)


@pytest.mark.parametrize("most", [1, 30, 1000])
def test_the_drawn_part_is_connected_and_as_large_as_it_may_be(divided, most):
    reference, graph, (labels, _) = divided
    chosen = choose_vertices(graph, labels, np.unique(labels, return_index=True)[1], communities=3, most=most)
    assert len(set(chosen)) == len(chosen) == min(most, max(map(len, nx.connected_components(reference))))
    sources, targets = choose_edges(graph.among(chosen), labels[chosen], most=len(chosen) - 1)
    drawn = nx.Graph(zip(chosen[sources].tolist(), chosen[targets].tolist(), strict=True))
    drawn.add_nodes_from(chosen.tolist())
    assert nx.is_connected(drawn)
    assert all(reference.has_edge(*edge) for edge in drawn.edges)


def test_the_largest_communities_get_equal_room_and_their_own_edges_come_first():
    graph = digraph(150, GRAPHS["planted"].edges)
    labels = np.arange(150, dtype=np.int32) // 25
    chosen = choose_vertices(graph, labels, np.arange(0, 150, 25), communities=3, most=60)
    assert all(18 <= Counter(labels[chosen])[label] <= 22 for label in range(3))
    sources, targets = choose_edges(graph, labels, most=500)
    assert (len(sources), np.count_nonzero(labels[sources] != labels[targets])) == (500, 5)


@pytest.mark.parametrize(("vertices", "edges", "expected"), [(9, 9, [2, 0, 1, 3]), (2, 9, [2, 0]), (9, 2, [2, 0])])
def test_the_best_linked_vertices_are_kept_within_both_limits(vertices, edges, expected):
    assert best_linked(digraph(4, [(2, 0), (2, 1), (2, 3), (0, 1)]), vertices, edges).tolist() == expected


@pytest.mark.parametrize(
    ("languages", "prefix", "code"),
    [
        ("de de de en fr und und mul", "German: ", "de"),
        ("fr fr de de en", "German and French: ", "mul"),
        ("de en fr ru", "Many languages: ", "mul"),
        ("de de und mul", "", "und"),
    ],
)
def test_a_community_is_named_after_its_language_and_top_sites(languages, prefix, code):
    assert name_community(["a.de", "b.de", "c.de", "d.de"], languages.split()) == (f"{prefix}a.de, b.de, c.de", code)
