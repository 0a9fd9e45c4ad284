"""Page tables of any versions as one DuckDB relation."""

from collections.abc import Sequence
from pathlib import Path

import pyarrow.parquet as pq

from ingest.formats.page_table import SCHEMA
from ingest.recipes.connections import parquet

ROW_BITS = 32  # `page` has its shard's number above its row's


def page_template(folder: Path) -> str:
    """Read last and by name, a table of today's version with no rows adds the facts that older ones lack, as nulls."""
    pq.write_table(SCHEMA.empty_table(), file := folder / "no-pages.parquet")
    return str(file)


def numbered_pages(addresses: Sequence[str], template: str, first_shard: int = 0) -> str:
    files, shard = parquet([*addresses, template], by_name=True), f"({first_shard} + file_index)"
    return (
        f"SELECT {shard}::INTEGER AS shard, ({shard}::BIGINT << {ROW_BITS}) + file_row_number AS page, * FROM {files}"
    )
