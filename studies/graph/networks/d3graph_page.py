"""The d3graph page that shows a few hundred sites. It is drawn when it is asked for, so none is a stranger's."""

import json
import math
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import msgspec
import numpy as np

from studies.builds.runs import Run
from studies.graph.algorithms.digraph import Digraph, FloatArray, Int32Array
from studies.graph.algorithms.node_positions import layout_2d
from studies.graph.networks.colouring import Colouring
from studies.graph.networks.d3graph_shell import DATA, shell

# In pixels, on a wide screen.
SMALLEST_RADIUS = 5
LARGEST_RADIUS = 20

HINT = "Select a site to see its links. Zoom in for more names."
NO_LINKS = "These sites do not link to each other."
NO_SITES = "This sample has no sites."

STYLE, SCRIPT, _FRAME_STYLE, _FRAME_SCRIPT = (
    Path(__file__).with_name(name).read_text(encoding="utf-8")
    for name in ("d3graph_page.css", "d3graph_page.js", "frame.css", "frame.js")
)


def network_page(
    names: Sequence[str],
    sources: Int32Array,
    targets: Int32Array,
    pagerank: FloatArray,
    communities: Int32Array,
) -> str:
    """The HTML of a network whose links are pairs of positions in `names`. Earlier sites are labelled first.

    Sites of one community are drawn together. The page loads nothing and needs only inline script and style.
    """
    if not len(names) == len(pagerank) == len(communities):
        raise ValueError("Every site needs one name, one PageRank and one community.")
    # Later sites are drawn on top, so the first comes last.
    last = np.int32(len(names) - 1)
    graph = Digraph(len(names), last - sources, last - targets)
    data = script_data({"nodes": _sites(graph, names[::-1], pagerank[::-1], communities[::-1]), "links": _links(graph)})

    note = HINT if graph.edge_count else NO_LINKS if graph.vertex_count else NO_SITES
    page, end, rest = shell().replace(DATA, data).rpartition("</body>")
    return f'{page}<style>{STYLE}</style><p id="note">{note}</p><script>{SCRIPT}</script>{end}{rest}'


@lru_cache(maxsize=4)
def _page_of(network: bytes) -> str:
    drawn = msgspec.json.decode(network)
    names, pagerank, communities = ([site[key] for site in drawn["sites"]] for key in ("site", "pagerank", "community"))
    sources, targets = np.array(drawn["links"], dtype=np.int32).reshape(-1, 2).T
    return network_page(names, sources, targets, np.array(pagerank), np.array(communities, dtype=np.int32) - 1)


def page_of_run(run: Run) -> str:
    """Its layout takes a moment, so the last few are kept."""
    return _page_of(msgspec.json.encode(run.network))


def framed(page: str, colouring: Colouring) -> bytes:
    """With its colours, the site's theme, and arrows."""
    sites = colouring.coloured_sites()
    colours = script_data({site["site"]: site["colour"] for site in sites})
    leaders = script_data([site["site"] for site in sites if site["leads"]])
    script = f"{{ const colours = {colours};\nconst leaders = {leaders};\n{_FRAME_SCRIPT} }}"
    return f"{page}<style>{_FRAME_STYLE}</style><script>{script}</script>".encode()


def script_data(value: object) -> str:
    """JSON that can go into a script element as it is. There, only "<" could begin markup."""
    return json.dumps(value).replace("<", r"\u003c")


def _sites(
    graph: Digraph, names: Sequence[str], pagerank: FloatArray, communities: Int32Array
) -> list[dict[str, object]]:
    # A circle's area follows its rank, down to the smallest that is still easy to hit.
    radii = np.maximum(LARGEST_RADIUS * np.sqrt(pagerank / pagerank.max(initial=1e-300)), SMALLEST_RADIUS)
    places = layout_2d(graph, communities, room=(radii + SMALLEST_RADIUS) ** 2, seed=0)
    return [
        {
            "node_name": name,
            "node_tooltip": f"{name}\nPageRank {rank:.3g}",
            "node_size": round(float(radius), 2),
            "node_size_edge": 1,
            "node_opacity": 1,
            "place": place.round(4).tolist(),
            # The layout is already done, so the page opens at rest and looks the same every time.
            "fixed": True,
        }
        for name, rank, radius, place in zip(names, pagerank, radii, places, strict=True)
    ]


def _links(graph: Digraph) -> list[dict[str, object]]:
    # The more links there are the fainter each is, so that they never hide the sites.
    opacity = round(min(0.7, max(0.06, 9 / math.sqrt(graph.edge_count + 1))), 2)
    style = {"edge_weight": 1, "edge_width": 0.8, "edge_opacity": opacity}
    sources, targets = graph.adjacency.nonzero()
    return [
        {"source": source, "target": target, **style}
        for source, target in zip(sources.tolist(), targets.tolist(), strict=True)
    ]
