import numpy as np
from numpy.typing import NDArray

from studies.languages.limits import EVIDENCE_HOSTS

Numbers = NDArray[np.int64]

_LEAST_BACKLOG = 100_000


class TopHosts:
    """The hosts with the most links, for each pair of languages. A tie goes to the lower id."""

    def __init__(self, pair_count: int) -> None:
        self._to_beat = np.zeros(pair_count, np.int64)
        self._held = [np.zeros((3, 0), np.int64)]
        self._added = 0

    def add(self, pairs: Numbers, hosts: Numbers, links: Numbers) -> None:
        """Each host comes in one call, and a later call has higher ids."""
        beats = np.flatnonzero(links > self._to_beat[pairs])
        self._held.append(np.stack([pairs[beats], hosts[beats], links[beats]]))
        self._added += len(beats)
        if self._added > max(_LEAST_BACKLOG, self._held[0].shape[1]):
            self.best()

    def best(self) -> Numbers:
        """Three rows: pairs, hosts and links."""
        pairs, hosts, links = entries = np.concatenate(self._held, axis=1)
        pairs, hosts, links = entries = entries[:, np.lexsort((hosts, -links, pairs))]
        ranks = 1 + np.arange(len(pairs)) - np.searchsorted(pairs, pairs)
        self._to_beat[pairs[ranks == EVIDENCE_HOSTS]] = links[ranks == EVIDENCE_HOSTS]
        self._held, self._added = [entries[:, ranks <= EVIDENCE_HOSTS]], 0
        return self._held[0]
