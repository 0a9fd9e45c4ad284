from typing import Any

import numpy as np
from numpy.typing import NDArray

from studies.graph.algorithms.digraph import Digraph, Int32Array
from studies.graph.algorithms.pagerank import pagerank

Scores = dict[str, NDArray[Any]]


def site_scores(graph: Digraph) -> Scores:
    return {"in_degree": graph.in_degrees(), "out_degree": graph.out_degrees(), "pagerank": pagerank(graph)}


def ranks(scores: NDArray[Any]) -> Int32Array:
    """1 for the highest score. Equal scores share the better rank."""
    order = np.argsort(scores)[::-1]
    descending = scores[order]
    places = np.arange(1, len(scores) + 1, dtype=np.int32)
    places[1:][descending[1:] == descending[:-1]] = 0
    found = np.empty_like(places)
    found[order] = np.maximum.accumulate(places)
    return found


def top_vertices(scores: NDArray[Any], count: int) -> Int32Array:
    """The vertices with the highest scores, best first. A tie goes to the lower number."""
    threshold = np.partition(scores, -count)[-count] if len(scores) > count else -np.inf
    candidates = np.flatnonzero(scores >= threshold)
    return candidates[np.argsort(-scores[candidates], kind="stable")[:count]].astype(np.int32)
