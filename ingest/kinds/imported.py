"""What the kinds share that hold one small, imported table."""

import tempfile
from pathlib import Path
from typing import Any
from uuid import uuid4

import pyarrow as pa
import pyarrow.parquet as pq

from ingest import storage


def store_rows(folder: str, rows: list[dict[str, Any]]) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        pq.write_table(pa.Table.from_pylist(rows), local := Path(scratch) / "rows.parquet")
        storage.move_in(local, stored := f"{folder}/{uuid4()}.parquet")
    return stored


def stored_rows(file: str) -> list[dict[str, Any]]:
    """Empty if the file is lost, so that importing it again mends that."""
    try:
        return list(pq.read_table(pa.py_buffer(storage.read(file))).to_pylist())
    except FileNotFoundError:
        return []
