"""A connected set of sites from the largest communities, laid out to be looked at."""

import numpy as np

from studies.graph.algorithms.digraph import Digraph
from studies.graph.algorithms.excerpt import choose_edges, choose_vertices
from studies.graph.algorithms.node_positions import layout_3d
from studies.graph.limits import NETWORK_COMMUNITIES, NETWORK_LINKS, NETWORK_SITES
from studies.graph.networks.membership import Membership


def draw_network(membership: Membership, seed: int) -> dict[str, object]:
    """The sites and links of both views, with their places in the 3D one."""
    members, leaders = membership.members, membership.leaders()
    chosen = choose_vertices(membership.graph, membership.labels, leaders, NETWORK_COMMUNITIES, NETWORK_SITES)
    # Both views name sites in this order, as far as they have room. So every community gets a name before any has two.
    vertices = np.array(sorted(chosen, key=lambda v: (members[v]["rank"], members[v]["community"])), dtype=np.int32)
    among, labels, sites = membership.graph.among(vertices), membership.labels[vertices], [members[v] for v in vertices]
    sources, targets = choose_edges(among, labels, NETWORK_LINKS)

    points = layout_3d(Digraph(len(sites), sources, targets), labels, seed).round(4).tolist()
    return {
        "sites": [site | dict(zip("xyz", point, strict=True)) for site, point in zip(sites, points, strict=True)],
        "links": np.column_stack([sources, targets]).tolist(),
        "links_among_sites": among.edge_count,
        "members": len(members),
        "is_whole": membership.is_whole,
        "communities": len(np.unique(membership.labels)),
        "modularity": membership.modularity,
    }
