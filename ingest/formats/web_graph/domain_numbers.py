"""The number of each vertex of a domain graph, which is its line among the ranks. So the best ranked sort first.

The two files share only names, and 120 million of those are too many for a hash table. Their hashes are sorted instead,
and names are compared only where a hash does not stand for exactly one line of each file.
"""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ingest.formats.hosts.columns import reversed_labels
from ingest.formats.web_graph.sorted_runs import Keys, halves, keys_of, sorted_keys

HASHES = 2**31

_IS_A_RANK = 2**31  # added to its line, so that it sorts after the vertex with its hash


class BadGraphError(Exception):
    """The message follows "its file of", and one of the `files` is at fault."""

    def __init__(self, message: str, *files: str) -> None:
        super().__init__(message)
        self.files = files


class HeldLines:
    """A file's lines, parsed once and then read any number of times."""

    def __init__(self, batches: Iterable[pa.RecordBatch], columns: pa.Schema, scratch: Path) -> None:
        self.count, self._file = 0, scratch
        with pa.ipc.new_stream(str(scratch), columns) as writer:
            for batch in batches:
                writer.write_batch(batch.select(columns.names))
                self.count += len(batch)

    def __iter__(self) -> Iterator[tuple[slice, pa.RecordBatch]]:
        """Each batch, after the numbers of its lines."""
        start = 0
        with pa.OSFile(str(self._file)) as file:
            for batch in pa.ipc.open_stream(file):
                yield slice(start, start := start + len(batch)), batch

    def names(self, is_wanted: NDArray[np.bool_]) -> pa.StringArray:
        wanted = [batch["name"].filter(is_wanted[lines]) for lines, batch in self]
        return pa.chunked_array(wanted, pa.string()).combine_chunks()

    def discard(self) -> None:
        self._file.unlink()


class Numbers(NamedTuple):
    of_vertices: NDArray[np.int32]  # by line. Those of one name have the same.
    repeated_ranks: NDArray[np.intp]  # the lines whose name has had a better rank


def number_vertices(vertices: HeldLines, ranks: HeldLines, scratch: Path) -> Numbers:
    numbers = np.empty(vertices.count, np.int32)
    odd_vertices, odd_ranks = np.zeros(vertices.count, np.bool_), np.zeros(ranks.count, np.bool_)
    for keys in sorted_keys(chain(_hashed(vertices, 0), _hashed(ranks, _IS_A_RANK)), scratch):
        hashes, lines = halves(keys)
        starts = np.flatnonzero(np.diff(hashes, prepend=-1))
        sizes, is_rank = np.diff(starts, append=len(keys)), lines >= _IS_A_RANK
        is_pair = (sizes == 2) & ~is_rank[starts] & is_rank[starts + sizes - 1]
        numbers[lines[starts[is_pair]]] = lines[starts[is_pair] + 1] - _IS_A_RANK
        is_odd = np.repeat(~is_pair, sizes)
        odd_vertices[lines[is_odd & ~is_rank]] = odd_ranks[lines[is_odd & is_rank] - _IS_A_RANK] = True
        if (sizes == 1).any():  # one is enough to name, and in files of two releases they are millions
            break

    vertex_names, rank_names, rank_lines = vertices.names(odd_vertices), ranks.names(odd_ranks), odd_ranks.nonzero()[0]
    firsts = _places(vertex_names, rank_names, "ranks lacks {}, which is a vertex")
    _places(rank_names, vertex_names, "vertices lacks {}, which has a rank")
    numbers[odd_vertices] = rank_lines[firsts]
    return Numbers(numbers, np.delete(rank_lines, firsts))


def _hashed(held: HeldLines, offset: int) -> Iterator[Keys]:
    with duckdb.connect(config={"threads": 1}) as connection:
        for lines, batch in held:
            hashed = connection.from_arrow(batch.select(["name"])).select(f"hash(name) % {HASHES}").to_arrow_table()
            yield keys_of(hashed[0].to_numpy(), np.arange(lines.start, lines.stop) + offset)


def _places(names: pa.StringArray, among: pa.StringArray, lack: str) -> NDArray[np.int32]:
    """Where each is first found."""
    if (places := pc.index_in(names, among)).null_count:
        name = reversed_labels(names.filter(places.is_null())[:1])[0].as_py()
        raise BadGraphError(lack.format(ascii(name[:80])), "vertices", "ranks")
    return np.asarray(places)
