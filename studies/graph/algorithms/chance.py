"""Chance from integer hashes, so that a seed gives the same result on any machine and NumPy version."""

import hashlib

import numpy as np
from numpy.typing import NDArray


def salt_of(seed: int, round_number: int) -> np.uint64:
    digest = hashlib.sha256(f"{seed}:{round_number}".encode()).digest()
    return np.uint64(int.from_bytes(digest[:8], "big"))


def scramble(values: NDArray[np.int64], salt: np.uint64) -> NDArray[np.uint64]:
    """Hash each value with the SplitMix64 finaliser."""
    bits = values.astype(np.uint64) + salt
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.asarray(bits ^ (bits >> np.uint64(31)))
