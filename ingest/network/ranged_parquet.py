"""Some columns of a Parquet file that may be remote, at little more than their own cost."""

import io
from typing import IO

import pyarrow as pa
import pyarrow.parquet as pq

from ingest.network.ranged_file import RangedFile

_MAGIC = b"PAR1"
_ENDING_BYTES = 8  # the footer's length, and the magic


def open_parquet(file: IO[bytes]) -> pq.ParquetFile:
    """Left to find the footer, Arrow would fetch 64 KiB, however small the footer and the columns are."""
    size = file.seek(0, io.SEEK_END)
    file.seek(max(0, size - _ENDING_BYTES))
    ending = file.read(_ENDING_BYTES)
    length = int.from_bytes(ending[:4], "little")
    if not ending.endswith(_MAGIC) or length + _ENDING_BYTES > size:
        raise pa.ArrowInvalid("it has no Parquet footer")
    file.seek(size - _ENDING_BYTES - length)
    metadata = pq.read_metadata(pa.BufferReader(_MAGIC + file.read(length) + ending))
    return pq.ParquetFile(file, metadata=metadata, pre_buffer=False, page_checksum_verification=True)


def expect_columns(file: IO[bytes], metadata: pq.FileMetaData, columns: list[str]) -> None:
    """Say which columns will be read, from every row group."""
    if isinstance(file, RangedFile):
        groups = map(metadata.row_group, range(metadata.num_row_groups))
        chunks = (group.column(number) for group in groups for number in range(group.num_columns))
        file.expect(_bytes_of(chunk) for chunk in chunks if chunk.path_in_schema in columns)


def _bytes_of(chunk: pq.ColumnChunkMetaData) -> range:
    start = min(chunk.dictionary_page_offset or chunk.data_page_offset, chunk.data_page_offset)
    return range(start, start + chunk.total_compressed_size)
