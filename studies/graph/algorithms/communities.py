"""Communities by seeded label propagation on the undirected, unweighted graph.

Every vertex starts with a label of its own, then keeps taking the label most common among its neighbours.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from studies.graph.algorithms.chance import salt_of, scramble
from studies.graph.algorithms.digraph import Digraph, Int32Array, Neighbours

MAX_ROUNDS = 100
# If all vertices moved at once, the two sides of a star or any bipartite graph would swap labels for ever.
# So they move in batches, drawn anew each round. Batches also keep the working arrays small.
BATCHES_PER_ROUND = 32


@dataclass(frozen=True, eq=False)
class Communities:
    # By vertex. 0 is the largest community; among equal sizes, the one with the lowest vertex comes first.
    labels: Int32Array
    # Whether every vertex came to hold a label that is most common among its neighbours.
    stable: bool


def find_communities(graph: Digraph, seed: int, max_rounds: int = MAX_ROUNDS) -> Communities:
    neighbours = graph.undirected()
    labels = np.arange(graph.vertex_count, dtype=np.int32)
    # Only a vertex whose neighbourhood has changed can want another label, so late rounds cost little.
    unsettled = np.diff(neighbours.indptr) > 0
    for round_number in range(max_rounds):
        if not unsettled.any():
            break
        salt = salt_of(seed, round_number)
        pending = np.flatnonzero(unsettled)
        batch_numbers = (scramble(pending, salt) % np.uint64(BATCHES_PER_ROUND)).astype(np.uint8)
        for batch_number in np.flatnonzero(np.bincount(batch_numbers)).tolist():
            batch = pending[batch_numbers == batch_number]
            chosen = _most_common_labels(neighbours, labels, batch, salt)
            changed = batch[chosen != labels[batch]]
            labels[batch] = chosen
            unsettled[batch] = False
            unsettled[neighbours[changed].indices] = True
    return Communities(number_by_size(labels), stable=not unsettled.any())


def _most_common_labels(
    neighbours: Neighbours,
    labels: Int32Array,
    batch: NDArray[np.intp],
    salt: np.uint64,
) -> NDArray[np.int64]:
    """The label that each vertex of an ascending batch takes. Each must have a neighbour."""
    rows = neighbours[batch]
    # One sort of packed (vertex, label) pairs counts all votes, however many neighbours a hub has.
    votes = np.repeat(batch.astype(np.int64) << 32, np.diff(rows.indptr)) | labels[rows.indices]
    votes.sort()
    first_votes = _run_starts(votes)
    counts = np.diff(first_votes, append=len(votes))
    pairs = votes[first_votes]
    voters, candidates = pairs >> 32, pairs & 0xFFFFFFFF

    # Most votes win. A tie goes to the current label, which lets the process end, and else to chance.
    is_current = (candidates == labels[voters]).astype(np.int64)
    chance = (scramble(pairs, salt) >> np.uint64(33)).astype(np.int64)
    scores = counts << 32 | is_current << 31 | chance
    first_pairs = _run_starts(voters)
    best_scores = np.maximum.reduceat(scores, first_pairs)
    winners = np.flatnonzero(scores == np.repeat(best_scores, np.diff(first_pairs, append=len(scores))))
    return candidates[winners[_run_starts(voters[winners])]]


def _run_starts(values: NDArray[np.int64]) -> NDArray[np.intp]:
    """Where each run of equal values begins."""
    return np.flatnonzero(np.concatenate(([True], values[1:] != values[:-1])))


def number_by_size(labels: Int32Array) -> Int32Array:
    used, lowest_vertices, sizes = np.unique(labels, return_index=True, return_counts=True)
    numbers = np.empty_like(labels)
    numbers[used[np.lexsort((lowest_vertices, -sizes))]] = np.arange(len(used))
    return numbers[labels]
