"""Reading a few blocks of a sorted product.

DuckDB goes through a file's whole list of blocks for every query. With thousands of blocks that takes longer than the
look-up itself, and a domain's page makes dozens. So the list is kept here, as arrays.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from numpy.typing import NDArray

from ingest import storage
from studies.builds.reader import OpenBuild

_AT_A_TIME = 64  # blocks


class _Footer(NamedTuple):
    metadata: pq.FileMetaData
    least: NDArray[Any]  # of the key, in each block
    most: NDArray[Any]


class Blocks:
    def __init__(self, build: OpenBuild, product: str, key: str) -> None:
        self._build, self._key, (self._file,) = build, key, build.products.files_of(product)
        with self._naming_lost_files():
            self._metadata, self.least, self.most = _footer(self._file, key)

    def holding(self, value: object) -> NDArray[np.intp]:
        """The numbers of the blocks that may. They are few, unless the rows are out of order."""
        return np.flatnonzero((self.least <= value) & (self.most >= value))

    def rows(self, values: Sequence[object] | NDArray[Any], columns: list[str] | None = None) -> list[dict[str, Any]]:
        """Those whose key is one of these, in the order of the file."""
        numbers, wanted = sorted({int(number) for value in values for number in self.holding(value)}), pa.array(values)
        found = (table.filter(pc.is_in(table[self._key], wanted)) for table in self.read(numbers, columns))
        return [row for table in found for row in table.to_pylist()]

    def read(self, numbers: Any, columns: list[str] | None, at_a_time: int = _AT_A_TIME) -> Iterator[pa.Table]:
        with self._naming_lost_files(), storage.reading(self._file) as file:
            parquet = pq.ParquetFile(file, metadata=self._metadata, pre_buffer=not storage.is_local())
            for start in range(0, len(numbers), at_a_time):
                yield parquet.read_row_groups(numbers[start : start + at_a_time], columns, use_threads=False)

    @contextmanager
    def _naming_lost_files(self) -> Iterator[None]:
        try:
            yield
        except FileNotFoundError:
            self._build.check_files()
            raise


@lru_cache(maxsize=12)  # three releases
def _footer(name: str, key: str) -> _Footer:
    with storage.reading(name) as file:
        metadata = pq.read_metadata(file)
    column = metadata.schema.names.index(key)
    known = [metadata.row_group(number).column(column).statistics for number in range(metadata.num_row_groups)]
    return _Footer(metadata, np.array([one.min for one in known]), np.array([one.max for one in known]))
