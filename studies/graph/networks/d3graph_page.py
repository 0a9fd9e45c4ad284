"""The stand-alone d3graph page that shows the top few hundred sites."""

import json
import math
import re
import warnings
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from studies.graph.algorithms.digraph import Digraph, FloatArray, Int32Array
from studies.graph.algorithms.layout import layout_2d

HEX_COLOUR = re.compile(r"#[0-9a-fA-F]{6}")
# In pixels, on a wide screen.
SMALLEST_RADIUS = 3.5
LARGEST_RADIUS = 20
# Above this, d3graph draws the links on a canvas, which is faster and less sharp.
MOST_SVG_LINKS = 4000

HINT = "Select a site to see its links. Zoom in for more names."
NO_LINKS = "These sites do not link to each other."
NO_SITES = "This sample has no sites."

STYLE, SCRIPT = (Path(__file__).with_suffix(suffix).read_text(encoding="utf-8") for suffix in (".css", ".js"))


def network_page(
    names: Sequence[str],
    sources: Int32Array,
    targets: Int32Array,
    pagerank: FloatArray,
    colours: Sequence[str],
) -> str:
    """The HTML of a network whose links are pairs of positions in `names`.

    Sites of one colour (`#rrggbb`) are drawn together. The page loads nothing and needs only inline script
    and style.
    """
    if not len(names) == len(pagerank) == len(colours):
        raise ValueError("Every site needs one name, one PageRank and one colour.")
    if not all(HEX_COLOUR.fullmatch(colour) for colour in colours):
        raise ValueError("Colours must be written as #rrggbb.")
    # Later sites are drawn on top, so the highest rank comes last.
    order = np.argsort(-pagerank, kind="stable")[::-1]
    position = np.argsort(order).astype(np.int32)
    graph = Digraph(len(names), position[sources], position[targets])
    sites = _sites(graph, [names[i] for i in order], pagerank[order], [colours[i] for i in order])
    # d3graph puts the data into a script element as it is, where only "<" could begin markup.
    data = json.dumps({"nodes": sites, "links": _links(graph)}).replace("<", r"\u003c")

    note = HINT if graph.edge_count else NO_LINKS if graph.vertex_count else NO_SITES
    page, end, rest = _render(data).rpartition("</body>")
    return f'{page}<style>{STYLE}</style><p id="note">{note}</p><script>{SCRIPT}</script>{end}{rest}'


def _sites(
    graph: Digraph, names: Sequence[str], pagerank: FloatArray, colours: Sequence[str]
) -> list[dict[str, object]]:
    groups = np.unique(colours, return_inverse=True)[1].astype(np.int32)
    # A circle's area follows its rank, down to the smallest that is still easy to hit.
    radii = np.maximum(LARGEST_RADIUS * np.sqrt(pagerank / pagerank.max(initial=1e-300)), SMALLEST_RADIUS)
    places = layout_2d(graph, groups, room=(radii + SMALLEST_RADIUS) ** 2, seed=0)
    return [
        {
            "node_name": name,
            "node_tooltip": f"{name}\nPageRank {rank:.3g}",
            "node_size": round(float(radius), 2),
            "node_color": colour,
            "node_color_edge": "#ffffff",
            "node_size_edge": 1,
            "node_opacity": 1,
            "node_fontcolor": "#1f2328",
            "place": place.round(4).tolist(),
            # The layout is already done, so the page opens at rest and looks the same every time.
            "fixed": True,
        }
        for name, rank, radius, colour, place in zip(names, pagerank, radii, colours, places, strict=True)
    ]


def _links(graph: Digraph) -> list[dict[str, object]]:
    # The more links there are the fainter each is, so that they never hide the sites.
    opacity = round(min(0.7, max(0.06, 9 / math.sqrt(graph.edge_count + 1))), 2)
    style = {"edge_weight": 1, "edge_width": 0.8, "edge_color": "#8c959f", "edge_opacity": opacity}
    sources, targets = graph.adjacency.nonzero()
    return [
        {"source": source, "target": target, **style}
        for source, target in zip(sources.tolist(), targets.tolist(), strict=True)
    ]


def _render(data: str) -> str:
    # Importing takes seconds, which only the workers that draw a network should pay.
    from d3graph import d3graph, vec2adjmat

    chart = d3graph(collision=0, charge=0, link_tension=0, support=False, verbose="silent")
    # d3graph's own loader drops isolated vertices, refuses a graph with no edges and rewrites names. So it
    # is set up on a stand-in graph, and then given the real data to write.
    # Its use of pandas is deprecated in places, which no reader of our logs can mend.
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        chart.graph(vec2adjmat(["a"], ["b"]), color="#000000", size=1, opacity=1.0)
    with TemporaryDirectory() as folder:
        chart.show(
            title="Network of the top sites",
            filepath=str(Path(folder) / "network.html"),
            showfig=False,
            overwrite=False,
            dark_mode=False,
            color_background="#ffffff",
            show_top_panel=False,
            show_side_panel=False,
            show_slider=False,
            highlight_full_network=False,
            click={"stroke": "#1f2328", "size": 1, "stroke-width": 2},
            max_ticks=0,
            canvas_edge_threshold=MOST_SVG_LINKS,
        )
        return str(chart.write_html(data, overwrite=False))
