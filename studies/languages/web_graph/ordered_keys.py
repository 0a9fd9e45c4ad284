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

BEYOND_ALL = 2**31 - 1


class Backlog:
    def __init__(self) -> None:
        self._held: list[Keys] = []
        self._size = self._left_over = 0

    def add(self, keys: Keys, settled_below: int) -> Iterator[tuple[Keys, int]]:
        """No later key starts below `settled_below`. Yields sorted keys, and the id below which all are given."""
        self._held.append(keys)
        self._size += len(keys)
        if self._size >= max(ROUND_KEYS, 2 * self._left_over) or settled_below == BEYOND_ALL:
            keys = np.concatenate(self._held)
            is_settled = keys < settled_below << 32
            self._held = [keys[~is_settled]]
            self._size = self._left_over = len(self._held[0])
            keys = keys[is_settled]
            keys.sort()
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


def totals(ordered: Keys, weights: NDArray[np.int64] | None = None) -> tuple[Keys, NDArray[np.int64]]:
    """Each distinct key, and how often it occurs or the sum of its weights."""
    firsts = np.flatnonzero(_is_first(ordered))
    sums = np.diff(firsts, append=len(ordered)) if weights is None else np.add.reduceat(weights, firsts)
    return ordered[firsts], sums


def _is_first(ordered: Keys) -> NDArray[np.bool_]:
    is_first = np.ones(len(ordered), np.bool_)
    np.not_equal(ordered[1:], ordered[:-1], out=is_first[1:])
    return is_first
