"""DuckDB, with limits and with no downloads of its own."""

from collections.abc import Sequence
from pathlib import Path

import duckdb

from ingest import storage

Connection = duckdb.DuckDBPyConnection


def connect(memory_mb: int, spill_folder: Path) -> Connection:
    connection = duckdb.connect(
        config={
            "memory_limit": f"{memory_mb}MiB",
            "temp_directory": str(spill_folder),
            "preserve_insertion_order": False,
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
        }
    )
    # In a notebook that cannot draw one, it is off already, and DuckDB refuses to be told so.
    if connection.execute("SELECT current_setting('enable_progress_bar')").fetchone() == (True,):
        connection.execute("SET enable_progress_bar = false")
    if not storage.is_local():
        connection.register_filesystem(storage.filesystem())
        # Left to itself, it also fetches the columns between the wanted ones, the more the slower the store is.
        connection.execute("SET GLOBAL parquet_prefetch_column_gap = 0")
    return connection


def literal(text: object) -> str:
    """For our own file names, in statements that take no parameters."""
    return "'" + str(text).replace("'", "''") + "'"


def parquet(paths: Sequence[object], *, by_name: bool = False) -> str:
    return f"read_parquet([{', '.join(map(literal, paths))}], hive_partitioning = false, union_by_name = {by_name})"
