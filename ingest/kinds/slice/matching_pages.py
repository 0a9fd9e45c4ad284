"""The pages of a parent that pass a slice's filters, table by table."""

from pathlib import Path

import numpy as np
import pyarrow.parquet as pq

from ingest import storage
from ingest.errors import TemporaryError
from ingest.kinds.slice.filters import SliceFilters
from ingest.models import Shard
from ingest.recipes.connections import Connection
from ingest.recipes.inputs import PageTable
from ingest.recipes.page_rows import ROW_BITS, numbered_pages, page_template
from ingest.recipes.revisits import Revisits

MAY_LACK_ORIGINALS = (
    "This dataset may cover only the pages that changed: it was cut from one that lacks the originals of many "
    "revisits. For those, add the files of the earlier harvests there."
)


class MatchingPages:
    """Revisits are made pages first, since a slice may leave their originals out."""

    def __init__(self, connection: Connection, shards: list[Shard], filters: SliceFilters, folder: Path) -> None:
        if storage.missing([shard.page_table for shard in shards]):
            raise TemporaryError("a page table of its parent is gone")
        tables = [PageTable(one.page_table, one.page_table_version, "", one.pages, {}, one.revisits) for one in shards]
        self._connection, self._filters = connection, filters
        self._revisits = Revisits(connection, tables, folder)
        self._filled = {number: table.file for number, table in self._revisits.filled_tables()}
        self._files = [self._filled.get(number) or storage.address(one.file) for number, one in enumerate(tables)]
        self._pages = numbered_pages(self._files, page_template(folder))
        kept, arguments = filters.kept_of(self._pages)
        connection.execute(f"CREATE TEMPORARY TABLE kept AS {kept} ORDER BY page", arguments)

    def copy(self, number: int, target: Path) -> int:
        """In the version that the table has. Most of its bytes are read only where a page matches."""
        found = self._connection.execute("SELECT page FROM kept WHERE shard = ? ORDER BY page", [number])
        if not len(rows := np.asarray(found.fetchnumpy()["page"]) % 2**ROW_BITS):
            return 0
        filesystem = None if number in self._filled else storage.filesystem()
        with (
            pq.ParquetFile(self._files[number], filesystem=filesystem) as table,
            pq.ParquetWriter(target, table.schema_arrow, compression="zstd") as writer,
        ):
            start = 0
            for group in range(table.num_row_groups):
                stop = start + table.metadata.row_group(group).num_rows
                if len(wanted := rows[(start <= rows) & (rows < stop)]):
                    writer.write_table(table.read_row_group(group).take(wanted - start))
                start = stop
        return len(rows)

    def describe_missing(self) -> str | None:
        """A revisit with no original has no language. So for a language, this weighs pages that are not in the slice,
        and then it must not give their figures."""
        condition, arguments = self._filters.condition(with_language=False)
        ((pages,),) = self._connection.execute(
            f"SELECT count(*) FROM ({self._pages}) WHERE {condition}", arguments
        ).fetchall()
        missing = self._revisits.describe_missing(pages, condition, arguments, add_to=" to its parent")
        return MAY_LACK_ORIGINALS if missing and self._filters.language else missing
