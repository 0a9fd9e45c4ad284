"""The top sites of a study's largest sample, laid out to be looked at."""

import numpy as np

from studies.graph.algorithms.digraph import Digraph, Int32Array
from studies.graph.algorithms.layout import layout_3d
from studies.graph.algorithms.measures import Measures
from studies.graph.algorithms.ranking import top_vertices
from studies.graph.limits import NETWORK_LINKS, NETWORK_SITES
from studies.graph.networks.appearance import community_colours
from studies.graph.networks.d3graph_page import network_page


def network_vertices(measures: Measures) -> Int32Array:
    return top_vertices(measures.pagerank, NETWORK_SITES)


def draw_network(
    graph: Digraph, measures: Measures, vertices: Int32Array, names: list[str], seed: int
) -> tuple[dict[str, object], str]:
    """The sites and links for the 3D view, and the d3graph page of the same."""
    among = graph.adjacency[vertices][:, vertices].tocoo()
    # If there are too many links to draw, those between the highest ranked sites stay.
    kept = np.lexsort((among.col, among.row, among.row + among.col))[:NETWORK_LINKS]
    sources, targets = among.row[kept].astype(np.int32), among.col[kept].astype(np.int32)
    communities, scores = measures.community[vertices], measures.pagerank[vertices]

    points = layout_3d(Digraph(len(vertices), sources, targets), communities, seed).round(4).tolist()
    numbers = (communities + 1).tolist()
    sites = [
        {"site": name, "community": number, "pagerank": float(score), "x": x, "y": y, "z": z}
        for name, number, score, (x, y, z) in zip(names, numbers, scores, points, strict=True)
    ]
    network: dict[str, object] = {"sites": sites, "links": np.column_stack([sources, targets]).tolist()}
    return network, network_page(names, sources, targets, scores, community_colours(numbers))
