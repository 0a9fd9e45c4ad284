"""What the graph of a larger sample can be, given that of a smaller one.

Each count has a curve of its own, and a curve knows nothing of graphs. So its value is held within limits.
"""

from collections.abc import Mapping
from math import inf

import numpy as np
from numpy.typing import ArrayLike

from studies.graph.algorithms.digraph import FloatArray

Graphs = Mapping[str, FloatArray]  # by measure, with one value for each of several graphs

# More files only add sites and links.
NEVER_FALL = ("vertices", "crawled", "edges", "largest_weak", "largest_strong")
# Two samples together have no more of these than they have apart, so none grows faster than the files.
AT_MOST_PROPORTIONAL = ("vertices", "crawled", "edges", "weak_components", "strong_components")
COUNTS = (*NEVER_FALL, "weak_components", "strong_components", "communities")


def nearest_possible(wanted: Graphs, earlier: Graphs, growth: float) -> Graphs:
    """The graphs of `growth` times the files of the `earlier` ones. Each count leaves room for those after it."""
    most = {name: earlier[name] * growth if name in AT_MOST_PROPORTIONAL else inf for name in COUNTS}
    held: dict[str, FloatArray] = {}

    def hold(name: str, above: list[ArrayLike], below: list[ArrayLike]) -> FloatArray:
        value = wanted[name]
        for limit in above:
            value = np.maximum(value, limit)
        for limit in below:
            value = np.minimum(value, limit)
        held[name] = np.clip(value, earlier[name] if name in NEVER_FALL else 1, most[name])
        return held[name]

    sites = hold("vertices", [], [])
    # A site that was not read has a link to it and none from it, so it is a strong component by itself.
    crawled = hold("crawled", [sites - most["edges"], sites + 1 - most["strong_components"]], [sites])
    links = hold("edges", [sites - crawled, sites - most["weak_components"]], [crawled * (sites - 1)])
    core = hold("largest_strong", [sites / most["strong_components"]], [crawled, links + 1])
    strong = hold("strong_components", [sites + 1 - crawled, sites - links, sites / core], [sites + 1 - core])
    weak = hold("weak_components", [sites - links], [crawled, strong, sites + 1 - earlier["largest_weak"]])
    hold("largest_weak", [core, sites / weak], [sites + 1 - weak, links + 1])
    hold("communities", [weak], [sites])
    # A mean over the repeats can be a fraction of a site.
    return held | {"density": links / np.maximum(sites * (sites - 1), np.maximum(links, 1))}
