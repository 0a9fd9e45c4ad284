"""Which shards a sample holds, and which sample sizes a study tries."""

import hashlib


def draw_order(count: int, seed: int, repeat: int) -> list[int]:
    """The order in which a repeat takes shards, as positions in their sorted names.

    The sample of any size is a prefix. The order comes from a hash, because neither `random` nor NumPy
    promises the same shuffle in its next version.
    """

    def lot(position: int) -> bytes:
        return hashlib.sha256(f"{seed}:{repeat}:{position}".encode()).digest()

    return sorted(range(count), key=lot)


def doubling_sizes(count: int) -> list[int]:
    """1, 2, 4 and so on, ending with `count` itself."""
    if count < 1:
        return []
    return [2**exponent for exponent in range((count - 1).bit_length())] + [count]
