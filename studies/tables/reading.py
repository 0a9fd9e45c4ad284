"""Running queries for readers: one DuckDB for the process, so that all requests share one memory limit."""

import hashlib
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from uuid import uuid4

import duckdb
import pyarrow as pa
from django.conf import settings

from ingest.errors import InputError
from studies import engine
from studies.index import Index
from studies.tables.declaration import Query, Row

_BATCH_ROWS = 10_000
_EXPORT_TIME_FACTOR = 20  # an export may have to sort a whole table before its first row

_setting_up = threading.Lock()
_schemas: set[str] = set()


class OverLimitError(InputError):
    pass


def fetch(index: Index, query: Query) -> list[Row]:
    with _cursor(index, query) as cursor, _limited(cursor, settings.ATLAS_QUERY_SECONDS):
        result = cursor.execute(query.sql, query.arguments)
        names = [column[0] for column in result.description]
        return [dict(zip(names, row, strict=True)) for row in result.fetchall()]


def stream(index: Index, query: Query) -> Iterator[pa.RecordBatch]:
    with _cursor(index, query) as cursor:
        with _limited(cursor, settings.ATLAS_QUERY_SECONDS * _EXPORT_TIME_FACTOR):
            batches = iter(cursor.sql(query.sql, params=query.arguments).to_arrow_reader(_BATCH_ROWS))
            first = next(batches, None)
        if first is not None:
            yield first
            yield from batches


@cache
def _database() -> engine.Connection:
    spill = settings.ATLAS_HOME / f"spill-{uuid4().hex}"  # DuckDB makes it on demand, and removes it
    connection = engine.connect(settings.ATLAS_MEMORY_MB // 2, spill)
    connection.execute("SET GLOBAL parquet_metadata_cache = true")
    return connection


@contextmanager
def _cursor(index: Index, query: Query) -> Iterator[engine.Connection]:
    """A connection in which the build's files, and nothing else of ours, are tables."""
    files = index.files()
    schema = "build_" + hashlib.sha256(repr(files).encode()).hexdigest()[:24]
    with _setting_up:
        cursor = _database().cursor()
        if schema not in _schemas:
            cursor.execute(f"CREATE SCHEMA IF NOT EXISTS {schema}")
            for name, address in files.items():
                cursor.execute(f"CREATE OR REPLACE VIEW {schema}.{name} AS FROM {engine.parquet([address])}")
            _schemas.add(schema)
    with cursor:
        cursor.execute(f"USE {schema}")
        for name, frame in query.frames.items():
            cursor.register(name, frame)
        yield cursor


@contextmanager
def _limited(cursor: engine.Connection, seconds: float) -> Iterator[None]:
    timer = threading.Timer(seconds, cursor.interrupt)
    timer.start()
    try:
        yield
    except duckdb.InterruptException:
        raise OverLimitError(f"This took more than {seconds:g} seconds. Narrow the filters, or try later.") from None
    except duckdb.OutOfMemoryException:
        raise OverLimitError("This needs more memory than is free. Narrow the filters, or try later.") from None
    finally:
        timer.cancel()
