"""Distances in a weak component, with direction ignored, from a sample of its vertices to all the others."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from studies.graph.algorithms.chance import salt_of, scramble
from studies.graph.algorithms.digraph import Digraph, Int32Array, Neighbours
from studies.graph.algorithms.distribution import Distribution

Bits = NDArray[np.uint64]  # by vertex, with a bit for each source

EFFECTIVE_SHARE = 0.9  # of the pairs, which lie within the effective diameter
SOURCES_PER_SEARCH = 64  # one bit of a word each
MOST_SEARCHES = 16
# A graph gets as many searches as pass this many edges between them, and at least one.
EDGE_BUDGET = 2**22
_BLOCK_EDGES = 2**21
# Reading along an edge is about this many times quicker than writing along it.
_READING_GAIN = 4


class Distances(NamedTuple):
    sources: int
    # The pairs of a source and another vertex, by distance: 1, 2 and so on without a gap.
    pairs: Distribution


def sample_distances(graph: Digraph, component: Int32Array, seed: int) -> Distances:
    """Exact where the component is small enough for every vertex to be a source."""
    searches = min(max(EDGE_BUDGET // max(graph.edge_count, 1), 1), MOST_SEARCHES)
    lots = scramble(component.astype(np.int64), salt_of(seed, 0))
    sources = component[np.argsort(lots)[: searches * SOURCES_PER_SEARCH]]
    neighbours, pairs = graph.undirected(), Counter[int]()
    for start in range(0, len(sources), SOURCES_PER_SEARCH):
        pairs.update(dict(enumerate(_search(neighbours, sources[start : start + SOURCES_PER_SEARCH]), start=1)))
    return Distances(len(sources), Distribution.from_pairs(sorted(pairs.items())))


def effective_diameter(pairs: Distribution) -> float:
    """The distance within which nine pairs in ten lie, interpolated between whole steps."""
    within = np.cumsum(pairs.counts) / pairs.total
    return float(np.interp(EFFECTIVE_SHARE, [0, *within], [0, *pairs.values]))


def _search(neighbours: Neighbours, sources: Int32Array) -> Iterator[int]:
    """How many pairs lie at each distance. One breadth-first search serves all sources, with a bit for each."""
    reached = np.zeros(neighbours.shape[0], dtype=np.uint64)
    reached[sources] = np.uint64(1) << np.arange(len(sources), dtype=np.uint64)
    news, everyone = reached.copy(), np.uint64(2 ** len(sources) - 1)
    while True:
        news = _passed_on(neighbours, news, reached, everyone)
        if not (pairs := int(np.bitwise_count(news).sum())):
            return
        reached |= news
        yield pairs


def _passed_on(neighbours: Neighbours, news: Bits, reached: Bits, everyone: np.uint64) -> Bits:
    """Those with news tell their neighbours or, if that is quicker, those who still lack some ask theirs."""
    degrees, received = np.diff(neighbours.indptr), np.zeros_like(news)
    tellers, askers = np.flatnonzero(news), np.flatnonzero((reached != everyone) & (degrees > 0))
    is_asking = degrees[askers].sum() < _READING_GAIN * degrees[tellers].sum()
    vertices = askers if is_asking else tellers
    for block in np.split(vertices, np.flatnonzero(np.diff(np.cumsum(degrees[vertices]) // _BLOCK_EDGES)) + 1):
        rows = neighbours[block]
        if is_asking:
            received[block] = np.bitwise_or.reduceat(news[rows.indices], rows.indptr[:-1])
        else:
            np.bitwise_or.at(received, rows.indices, np.repeat(news[block], degrees[block]))
    return received & ~reached
