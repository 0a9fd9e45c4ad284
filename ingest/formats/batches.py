"""Batches that are bounded by size, since a count of pages says little about their memory."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

import msgspec

Item = TypeVar("Item")


def batches(items: Iterable[Item], size_of: Callable[[Item], int], limit: int) -> Iterator[list[Item]]:
    """Each batch ends with the item that brings it to the limit."""
    batch: list[Item] = []
    size = 0
    for item in items:
        batch.append(item)
        size += size_of(item)
        if size >= limit:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def packed_size(item: object) -> int:
    """A quick measure of nested tuples and lists. As Python objects they take up to ten times as much."""
    return len(msgspec.msgpack.encode(item))
