from collections import Counter

import networkx as nx
import numpy as np
import pytest

from studies.graph.algorithms.communities import find_communities
from studies.graph.algorithms.digraph import Digraph


def digraph(graph):
    sources, targets = np.array(list(graph.edges), dtype=np.int32).reshape(-1, 2).T
    return Digraph(len(graph), sources, targets)


@pytest.mark.parametrize("seed", range(5))
def test_planted_communities_are_recovered_and_numbered_by_size(seed):
    graph = nx.random_partition_graph([30, 50, 40], 0.5, 0.005, seed=seed, directed=True)
    found = find_communities(digraph(graph), seed)
    assert found.stable
    assert found.labels.tolist() == [2] * 30 + [0] * 50 + [1] * 40


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(
    "graph",
    [nx.complete_bipartite_graph(20, 20), nx.cycle_graph(100), nx.barabasi_albert_graph(300, 2, seed=1)],
    ids=["bipartite", "even cycle", "hubs"],
)
def test_every_vertex_ends_with_a_label_most_common_among_its_neighbours(graph, seed):
    found = find_communities(digraph(graph), seed)
    assert found.stable
    for vertex in graph:
        votes = Counter(found.labels[list(graph[vertex])])
        assert votes[found.labels[vertex]] == max(votes.values())


@pytest.mark.parametrize("seed", range(5))
def test_a_star_is_one_community(seed):
    found = find_communities(digraph(nx.star_graph(5000)), seed)
    assert found.stable
    assert not found.labels.any()


def test_separate_pairs_settle_and_equal_sizes_are_numbered_by_lowest_vertex():
    found = find_communities(digraph(nx.Graph((i, i + 1) for i in range(0, 4000, 2))), seed=1)
    assert found.stable
    assert found.labels.tolist() == [vertex // 2 for vertex in range(4000)]


def test_an_isolated_vertex_is_a_community():
    graph = nx.empty_graph(4)
    graph.add_edge(1, 3)
    assert find_communities(digraph(graph), seed=1).labels.tolist() == [1, 0, 2, 0]


def test_a_mutual_link_counts_once():
    graph = nx.gnm_random_graph(200, 400, seed=1)
    partly_mutual = nx.DiGraph([*graph.edges, *((b, a) for a, b in list(graph.edges)[::2])])
    partly_mutual.add_nodes_from(graph)
    labels = [find_communities(digraph(each), seed=1).labels.tolist() for each in (graph, partly_mutual)]
    assert labels[0] == labels[1]


def test_a_seed_gives_the_same_labels_everywhere_and_another_seed_gives_others():
    ring = digraph(nx.cycle_graph(16))
    assert find_communities(ring, seed=1).labels.tolist() == [0, 1, 1, 1, 2, 2, 2, 4, 4, 3, 3, 3, 5, 5, 0, 0]
    assert find_communities(ring, seed=-2).labels.tolist() != find_communities(ring, seed=1).labels.tolist()


def test_stopping_at_the_cap_is_reported():
    assert not find_communities(digraph(nx.gnm_random_graph(500, 2000, seed=1)), seed=1, max_rounds=1).stable
