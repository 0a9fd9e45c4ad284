"""A table as Parquet, with its types."""

from collections.abc import Callable
from functools import partial
from typing import IO

import pyarrow as pa
import pyarrow.parquet as pq

from studies.builds.reader import OpenBuild
from studies.tables import reading
from studies.tables.declaration import Query
from studies.tables.selection import Selection

MEDIA_TYPE = "application/vnd.apache.parquet"


def parquet_writer(selection: Selection) -> Callable[[IO[bytes]], None]:
    """Works in another process too. Who may see the rows is settled by now."""
    return partial(_write, arrow_schema(selection), selection.build.for_another_process(), selection.ordered_query)


def arrow_table(selection: Selection) -> pa.Table:
    """What that file holds."""
    return reading.fetch_columns(selection.build, selection.ordered_query).cast(arrow_schema(selection))


def arrow_schema(selection: Selection) -> pa.Schema:
    return pa.schema({column.name: column.arrow_type for column in selection.columns})


def _write(schema: pa.Schema, build: OpenBuild, query: Query, file: IO[bytes]) -> None:
    with pq.ParquetWriter(file, schema, compression="zstd") as writer:
        for batch in reading.stream(build, query):
            writer.write_batch(batch.cast(schema))
