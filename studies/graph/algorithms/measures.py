"""Everything that a study records about one sample's graph."""

from dataclasses import dataclass

import numpy as np

from studies.graph.algorithms.communities import find_communities
from studies.graph.algorithms.components import bow_tie, strong_components, weak_components
from studies.graph.algorithms.digraph import Digraph, FloatArray, Int32Array
from studies.graph.algorithms.distances import Distances, sample_distances
from studies.graph.algorithms.distribution import Distribution
from studies.graph.algorithms.pagerank import pagerank

# Chosen to give at least 1.5 times the peak measured on sparse, dense and web-like graphs. At 10M vertices
# and 26M edges the peak is 1.5 GiB.
BASE_BYTES = 100 * 2**20
BYTES_PER_VERTEX = 100
BYTES_PER_EDGE = 70


@dataclass(frozen=True, eq=False)
class Measures:
    vertices: int
    edges: int
    density: float | None
    weak_components: int
    largest_weak: int
    strong_components: int
    largest_strong: int
    bow_tie_core: int
    bow_tie_in: int
    bow_tie_out: int
    bow_tie_rest: int
    communities: int
    singletons: int
    stable: bool
    distances: Distances

    # In ascending order of value.
    in_degree_distribution: Distribution
    out_degree_distribution: Distribution
    community_size_distribution: Distribution

    # By vertex.
    in_degree: Int32Array
    out_degree: Int32Array
    pagerank: FloatArray
    community: Int32Array


def measure(graph: Digraph, seed: int) -> Measures:
    """Measure a graph. The seed affects only its communities, and where distances are measured from."""
    weak, strong = weak_components(graph), strong_components(graph)
    parts = bow_tie(graph, strong)
    communities = find_communities(graph, seed)
    community_sizes = np.bincount(communities.labels)
    distances = sample_distances(graph, weak.largest, seed)
    ranks = pagerank(graph)
    in_degree, out_degree = graph.in_degrees(), graph.out_degrees()
    return Measures(
        vertices=graph.vertex_count,
        edges=graph.edge_count,
        density=graph.density,
        weak_components=weak.count,
        largest_weak=weak.largest_size,
        strong_components=strong.count,
        largest_strong=strong.largest_size,
        bow_tie_core=parts.core,
        bow_tie_in=parts.inward,
        bow_tie_out=parts.outward,
        bow_tie_rest=parts.rest,
        communities=len(community_sizes),
        singletons=int(np.count_nonzero(community_sizes == 1)),
        stable=communities.stable,
        distances=distances,
        in_degree_distribution=Distribution.of(in_degree),
        out_degree_distribution=Distribution.of(out_degree),
        community_size_distribution=Distribution.of(community_sizes),
        in_degree=in_degree,
        out_degree=out_degree,
        pagerank=ranks,
        community=communities.labels,
    )


def memory_needed(vertices: int, edges: int) -> int:
    """A generous estimate of the bytes it takes to hold the edge arrays, build the graph and measure it."""
    return BASE_BYTES + BYTES_PER_VERTEX * vertices + BYTES_PER_EDGE * edges
