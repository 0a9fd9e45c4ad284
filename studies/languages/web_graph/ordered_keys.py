"""Keys that come roughly in order, given back exactly in order. Each key starts with a vertex id."""

from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ingest.formats.web_graph.sorted_runs import KEY, Keys

ROUND_KEYS = 2**17  # sorted at a time, at least
SLICE_KEYS = 2**17  # handed on at a time, so that what is made of them stays in the processor's cache
PIECE_KEYS = 2 * SLICE_KEYS  # so that most slices are one piece

BEYOND_ALL = 2**31 - 1


class Backlog:
    def __init__(self) -> None:
        self._held: list[Keys] = []
        self._size = self._left_over = self._given_below = 0

    def add(self, keys: Keys, settled_below: int) -> Iterator[tuple[Keys, int]]:
        """No later key starts below `settled_below`. Yields sorted keys, and the id below which all are given."""
        self._held.append(keys)
        self._size += len(keys)
        is_worth_sorting = self._size >= max(ROUND_KEYS, 2 * self._left_over) and settled_below > self._given_below
        if is_worth_sorting or settled_below == BEYOND_ALL:
            keys, self._held = np.concatenate(self._held), []
            keys.sort()
            keys, rest = np.split(keys, [keys.searchsorted(settled_below << 32)])
            self._held, self._given_below = [rest.copy()], settled_below
            self._size = self._left_over = len(rest)
            limits = [*np.unique(keys[SLICE_KEYS::SLICE_KEYS] >> 32).tolist(), settled_below]
            ends = np.searchsorted(keys, np.array(limits) << 32).tolist()
            for (start, end), limit in zip(pairwise([0, *ends]), limits, strict=True):
                yield keys[start:end], limit


def with_next_least(blocks: Iterable[pa.RecordBatch], column: str) -> Iterator[tuple[pa.RecordBatch, Any]]:
    """Each block with the least value in the next one, which no later block goes below. None for the last."""
    for block, following in pairwise(chain(blocks, [None])):
        yield block, following and pc.min(following[column]).as_py()


def key_blocks(blocks: Iterable[pa.RecordBatch]) -> Iterator[tuple[Keys, int]]:
    """With the id that no later key starts below."""
    for block, least in with_next_least(blocks, KEY):
        yield block[KEY].to_numpy(), BEYOND_ALL if least is None else least >> 32


def distinct(ordered: Keys) -> Keys:
    return ordered[_is_first(ordered)]


def distinct_pieces(ordered: Keys) -> Iterator[Keys]:
    """At least one, and each of a bounded size. One host has had 71 million links."""
    for start in range(0, len(ordered) or 1, PIECE_KEYS):
        yield distinct(ordered[max(start - 1, 0) : start + PIECE_KEYS])[bool(start) :]


def totals(ordered: Keys, weights: NDArray[np.int64] | None = None) -> tuple[Keys, NDArray[np.int64]]:
    """Each distinct key, and how often it occurs or the sum of its weights."""
    firsts = np.flatnonzero(_is_first(ordered))
    sums = np.diff(firsts, append=len(ordered)) if weights is None else np.add.reduceat(weights, firsts)
    return ordered[firsts], sums


def merged_totals(parts: list[tuple[Keys, NDArray[np.int64]]]) -> tuple[Keys, NDArray[np.int64]]:
    if len(parts) == 1:
        return parts[0]
    keys, sums = map(np.concatenate, zip(*parts, strict=True))
    return totals(keys[order := keys.argsort()], sums[order])


def _is_first(ordered: Keys) -> NDArray[np.bool_]:
    is_first = np.ones(len(ordered), np.bool_)
    np.not_equal(ordered[1:], ordered[:-1], out=is_first[1:])
    return is_first
