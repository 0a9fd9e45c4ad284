"""Degrees, components, the bow-tie and PageRank, checked against NetworkX."""

from collections import Counter
from operator import itemgetter

import networkx as nx
import numpy as np
import pyarrow as pa
import pytest

from studies.graph.algorithms.communities import find_communities
from studies.graph.algorithms.digraph import Digraph
from studies.graph.algorithms.measures import measure, memory_needed
from studies.graph.algorithms.pagerank import pagerank
from studies.graph.algorithms.ranking import site_scores
from studies.graph.products import domain_ranks
from tests.support.graphs import digraph


def as_dict(distribution):
    return dict(zip(distribution.values.tolist(), distribution.counts.tolist(), strict=True))


@pytest.fixture(scope="module", params=range(40))
def reference(request):
    """Random graphs from empty, through mostly isolated vertices and tied components, to connected."""
    count = request.param
    return nx.gnm_random_graph(count, count * (count % 5) * 2 // 3, seed=count, directed=True)


@pytest.fixture(scope="module")
def measures(reference):
    return measure(digraph(len(reference), reference.edges), seed=1)


def test_degrees_equal_networkx(reference, measures):
    in_degrees = [degree for _, degree in reference.in_degree]
    out_degrees = [degree for _, degree in reference.out_degree]
    assert measures.scores["in_degree"].tolist() == in_degrees
    assert measures.scores["out_degree"].tolist() == out_degrees
    assert as_dict(measures.distributions["in_degree"]) == Counter(in_degrees)
    assert as_dict(measures.distributions["out_degree"]) == Counter(out_degrees)
    assert itemgetter("vertices", "edges")(measures.figures) == (len(reference), reference.size())
    assert measures.figures["density"] == (nx.density(reference) if len(reference) > 1 else None)


def test_components_equal_networkx(reference, measures):
    weak = [len(part) for part in nx.weakly_connected_components(reference)]
    strong = [len(part) for part in nx.strongly_connected_components(reference)]
    assert itemgetter("weak_components", "largest_weak")(measures.figures) == (len(weak), max(weak, default=0))
    assert itemgetter("strong_components", "largest_strong")(measures.figures) == (len(strong), max(strong, default=0))


def test_bow_tie_equals_networkx(reference, measures):
    parts = nx.strongly_connected_components(reference)
    core = min(parts, key=lambda part: (-len(part), min(part)), default=set())
    inward = {other for vertex in core for other in nx.ancestors(reference, vertex)} - core
    outward = {other for vertex in core for other in nx.descendants(reference, vertex)} - core
    assert measures.figures["bow_tie_core"] == len(core)
    assert itemgetter("bow_tie_in", "bow_tie_out")(measures.figures) == (len(inward), len(outward))
    assert measures.figures["bow_tie_rest"] == len(set(reference) - core - inward - outward)


def test_pagerank_equals_networkx(reference, measures):
    expected = nx.pagerank(reference, tol=1e-14, max_iter=1000)
    assert measures.scores["pagerank"].tolist() == pytest.approx([expected[vertex] for vertex in reference], abs=1e-9)


def test_community_figures_describe_the_labels(reference, measures):
    labels = find_communities(digraph(len(reference), reference.edges), seed=1).labels
    sizes = Counter(Counter(labels.tolist()).values())
    assert as_dict(measures.distributions["community_size"]) == sizes
    assert itemgetter("communities", "singletons")(measures.figures) == (sizes.total(), sizes[1])


def test_the_order_of_the_edges_changes_nothing(reference, measures):
    shuffled = np.random.default_rng(0).permutation(list(reference.edges))
    again = measure(digraph(len(reference), shuffled), seed=1)
    np.testing.assert_equal(again, measures)
    in_order, reordered = (find_communities(digraph(len(reference), edges), 1) for edges in (reference.edges, shuffled))
    np.testing.assert_equal(reordered.labels, in_order.labels)


@pytest.mark.parametrize(("bridge", "inward", "outward"), [((1, 2), 0, 2), ((2, 1), 2, 0)])
def test_the_core_is_the_tied_component_with_the_lowest_vertex(bridge, inward, outward):
    measures = measure(digraph(4, [(0, 1), (1, 0), (2, 3), (3, 2), bridge]), seed=1)
    assert itemgetter("bow_tie_in", "bow_tie_out")(measures.figures) == (inward, outward)


def test_pagerank_is_as_accurate_on_a_large_graph():
    edges, copies = np.array([(0, 1), (1, 0), (2, 0), (2, 3)]), 50_000
    one = nx.pagerank(nx.DiGraph(edges.tolist()), tol=1e-14, max_iter=1000)
    sources, targets = np.concatenate([edges + 4 * copy for copy in range(copies)]).astype(np.int32).T
    ranks = pagerank(Digraph(4 * copies, sources, targets))
    assert ranks[:4] * copies == pytest.approx([one[vertex] for vertex in range(4)], rel=1e-8)


@pytest.mark.parametrize(
    ("edges", "complaint"),
    [([(0, 1), (0, 1)], "more than once"), ([(1, 1)], "itself"), ([(0, 2)], "exceeds")],
)
def test_edges_that_break_the_definition_are_refused(edges, complaint):
    with pytest.raises(ValueError, match=complaint):
        digraph(2, edges)


def test_a_graph_as_large_as_the_original_studys_is_allowed_in_four_gigabytes():
    assert memory_needed(0, 0) < memory_needed(10_000_000, 0) < memory_needed(10_000_000, 26_000_000) < 4e9


@pytest.mark.parametrize("seed", range(5))
def test_a_builds_ranks_are_a_studys_however_the_links_are_cut(seed, tmp_path):
    random = np.random.default_rng(seed)
    edges = np.unique(random.zipf(1.5, (400, 2)) % 60, axis=0).astype(np.int32)
    sources, targets = edges[edges[:, 0] != edges[:, 1]].T
    links = pa.table({"source_id": sources, "target_id": targets}).to_batches(random.integers(1, 50))
    batches = domain_ranks({}, tmp_path, [pa.record_batch({"domains": [70]})], iter(links))
    found = pa.Table.from_batches(batches).to_pydict()
    for name, scores in site_scores(Digraph(70, sources, targets)).items():
        assert found[name] == scores.tolist()
        assert found[f"{name}_rank"] == [1 + np.count_nonzero(scores > score) for score in scores]
