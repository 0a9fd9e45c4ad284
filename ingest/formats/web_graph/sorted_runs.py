"""More rows than fit in memory, in order, with no second copy on disk.

They are stored in runs, each sorted by itself and cut into blocks. The blocks of all runs are read back by their least
key. So all rows below the next block's least key have been seen, and only about one block of each run is ever held.
"""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from ingest.formats.batches import batches

BLOCK_ROWS = 2**17
RUN_KEYS = 2**23
LONG_RUN_KEYS = 2**25  # for runs that all overlap, since a block of each is then held
MERGED_KEYS = 2**20  # taken in between two sorts

KEY = "key"
Keys = NDArray[np.int64]  # two numbers in each: the first in the high 32 bits, and the second in the low ones


def keys_of(first: NDArray[np.integer], second: NDArray[np.integer]) -> Keys:
    return first.astype(np.int64) << 32 | second


def halves(keys: Keys) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    return keys >> 32, keys & 0xFFFFFFFF


def write_keys(pieces: Iterable[Keys], path: Path, run_keys: int | None = None) -> None:
    encoding = {"use_dictionary": False, "column_encoding": "DELTA_BINARY_PACKED", "compression": "none"}
    schema = pa.schema([pa.field(KEY, pa.int64(), nullable=False)])
    with pq.ParquetWriter(path, schema, write_batch_size=BLOCK_ROWS, **encoding) as writer:
        for run in map(np.concatenate, batches(pieces, len, run_keys or RUN_KEYS)):
            if (run[1:] < run[:-1]).any():  # Common Crawl's parts are sorted already
                run.sort()
            if len(run):
                writer.write_table(pa.table([run], schema=schema), BLOCK_ROWS)


def blocks_by_least(files: Sequence[str], column: str, filesystem: Any = None) -> Iterator[pa.RecordBatch]:
    """The row groups of these Parquet files. Those with nothing but nulls in the column come first."""
    footers = {file: pq.read_metadata(file, filesystem=filesystem) for file in files}
    blocks = []
    for file, footer in footers.items():
        for number in range(footer.num_row_groups):
            known = footer.row_group(number).column(footer.schema.names.index(column)).statistics
            blocks.append(([known.min] if known.has_min_max else [], file, number))
    for _, file, number in sorted(blocks):
        # Opened for each block, since there are more files than some systems let a process hold open.
        with pq.ParquetFile(file, metadata=footers[file], filesystem=filesystem, pre_buffer=False) as parquet:
            yield from parquet.read_row_group(number, use_threads=False).combine_chunks().to_batches()


def sorted_keys(pieces: Iterable[Keys], scratch: Path) -> Iterator[Keys]:
    """Keys in any order, given back in order. All that have the same first half come together.

    It takes all the pieces when it is called, and holds them in the file `scratch` until the last is given back.
    """
    write_keys(pieces, scratch, LONG_RUN_KEYS)
    return _merged(scratch)


def _merged(file: Path) -> Iterator[Keys]:
    held: list[Keys] = []
    for blocks in batches(blocks_by_least([str(file)], KEY), len, MERGED_KEYS):
        new = [block[KEY].to_numpy() for block in blocks]
        cuts = [(keys, keys.searchsorted(new[-1][0] >> 32 << 32)) for keys in held + new]
        held = [keys[cut:] for keys, cut in cuts if cut < len(keys)]
        yield from _sorted([keys[:cut] for keys, cut in cuts if cut])
    yield from _sorted(held)
    file.unlink()


def _sorted(pieces: list[Keys]) -> Iterator[Keys]:
    if pieces:
        (keys := np.concatenate(pieces)).sort()
        yield keys
