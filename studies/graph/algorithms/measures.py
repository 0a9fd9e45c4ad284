"""Everything that a study records about one sample's graph."""

from typing import NamedTuple

import numpy as np

from studies.graph.algorithms.communities import find_communities
from studies.graph.algorithms.components import bow_tie, strong_components, weak_components
from studies.graph.algorithms.digraph import Digraph
from studies.graph.algorithms.distances import sample_distances
from studies.graph.algorithms.distribution import Distribution
from studies.graph.algorithms.ranking import Scores, site_scores

# Chosen to give at least 1.5 times the peak measured on sparse, dense and web-like graphs. At 10M vertices
# and 26M edges the peak is 1.5 GiB.
BASE_BYTES = 100 * 2**20
BYTES_PER_VERTEX = 100
BYTES_PER_EDGE = 70


class Measures(NamedTuple):
    """The keys are those that a run stores."""

    figures: dict[str, float | None]
    distributions: dict[str, Distribution]  # in ascending order of value
    scores: Scores  # by vertex


def measure(graph: Digraph, seed: int) -> Measures:
    """Measure a graph. The seed affects only its communities, and where distances are measured from."""
    weak, strong = weak_components(graph), strong_components(graph)
    parts = bow_tie(graph, strong)
    communities = find_communities(graph, seed)
    community_sizes = np.bincount(communities.labels)
    singletons = int(np.count_nonzero(community_sizes == 1))
    distances = sample_distances(graph, weak.largest, seed)
    scores = site_scores(graph)
    figures = {
        "vertices": graph.vertex_count,
        "edges": graph.edge_count,
        "density": graph.density,
        "weak_components": weak.count,
        "largest_weak": weak.largest_size,
        "strong_components": strong.count,
        "largest_strong": strong.largest_size,
        **{f"bow_tie_{part}": size for part, size in parts.items()},
        "communities": len(community_sizes),
        "singletons": singletons,
        "stable": communities.stable,
        "singleton_share": 100 * singletons / len(community_sizes) if len(community_sizes) else None,
        "sources": distances.sources,
    }
    distributions = {
        "in_degree": Distribution.of(scores["in_degree"]),
        "out_degree": Distribution.of(scores["out_degree"]),
        "community_size": Distribution.of(community_sizes),
        "distance": distances.pairs,
    }
    return Measures(figures, distributions, scores)


def memory_needed(vertices: int, edges: int) -> int:
    """A generous estimate of the bytes it takes to hold the edge arrays, build the graph and measure it."""
    return BASE_BYTES + BYTES_PER_VERTEX * vertices + BYTES_PER_EDGE * edges
