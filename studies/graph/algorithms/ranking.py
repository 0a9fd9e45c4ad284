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
    _, position, counts = np.unique(scores, return_inverse=True, return_counts=True)
    higher = len(scores) - np.cumsum(counts)
    return np.asarray(higher[position] + 1, dtype=np.int32)


def top_vertices(scores: NDArray[Any], count: int) -> Int32Array:
    """The vertices with the highest scores, best first. A tie goes to the lower number."""
    threshold = np.partition(scores, -count)[-count] if len(scores) > count else -np.inf
    candidates = np.flatnonzero(scores >= threshold)
    return candidates[np.argsort(-scores[candidates], kind="stable")[:count]].astype(np.int32)
