"""d3graph's page with no data in it. To import d3graph takes seconds and 200 MB, so another process does, once."""

import subprocess
import sys
import threading
import warnings
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from ingest import __version__, storage

DATA = "THE_DATA"
# Above this, d3graph draws the links on a canvas, which is faster and less sharp.
MOST_SVG_LINKS = 4000

_making = threading.Lock()


def shell() -> str:
    name = f"models/d3graph-{version('d3graph')}-{__version__}.html"
    with _making:
        if storage.missing([name]):
            storage.write(name, subprocess.check_output([sys.executable, "-P", "-m", __name__]))
    return storage.read(name).decode()


def render() -> str:
    from d3graph import d3graph, vec2adjmat

    chart = d3graph(collision=0, charge=0, link_tension=0, support=False, verbose="silent")
    # d3graph's own loader drops isolated vertices, refuses a graph with no edges and rewrites names. So it
    # is set up on a stand-in graph, and then writes a mark where the real data goes.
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
        return str(chart.write_html(DATA, overwrite=False))


if __name__ == "__main__":
    sys.stdout.buffer.write(render().encode())
