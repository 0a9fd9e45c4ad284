from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Distribution(NamedTuple):
    """How often each value occurs."""

    values: NDArray[np.int64]
    counts: NDArray[np.int64]

    @classmethod
    def of(cls, observations: NDArray[np.integer]) -> "Distribution":
        """In ascending order of value."""
        counts = np.bincount(observations)
        values = np.flatnonzero(counts)
        return cls(values, counts[values])

    @classmethod
    def from_pairs(cls, pairs: Sequence[Sequence[int]]) -> "Distribution":
        return cls(*np.array(pairs, dtype=np.int64).reshape(-1, 2).T)

    def pairs(self) -> list[list[int]]:
        return [[int(value), int(count)] for value, count in zip(*self, strict=True)]

    def at_least(self, least: int) -> "Distribution":
        kept = self.values >= least
        return Distribution(self.values[kept], self.counts[kept])

    @property
    def total(self) -> int:
        return int(self.counts.sum())

    @property
    def mean(self) -> float:
        return float(self.values @ self.counts / self.total)
