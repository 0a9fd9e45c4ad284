"""Running queries for readers: one DuckDB for the process, so that all requests share one memory limit.

A script has no limits, and so has another.
"""

import errno
import hashlib
import io
import math
import os
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from typing import cast

import duckdb
import pyarrow as pa
import pyarrow.csv
from django.conf import settings
from django.core.cache import cache as memory

from ingest.errors import InputError
from ingest.recipes import connections
from studies.builds.reader import OpenBuild
from studies.tables.checkpoints import POLL_SECONDS, Abandoned, current_asker
from studies.tables.declaration import Query, Row
from studies.tables.intervals import MACROS
from studies.tables.spill import claim_spill_folder, own_spill_folder

DISK_FULL = "The disk is full, so this cannot be made now."

_BATCH_ROWS = 10_000
_EXPORT_TIME_FACTOR = 20  # an export may have to sort a whole table before its first row
_BUILDS_KEPT = 100


@dataclass
class _AttachedBuild:
    defined: set[str] = field(default_factory=set)  # the products that are tables in its database so far
    defining: threading.Lock = field(default_factory=threading.Lock)
    readers: set[connections.Connection] = field(default_factory=set)


_setting_up = threading.Lock()
# For each of the two DuckDBs, by the name of its database there, the last used last.
_builds: dict[bool, dict[str, _AttachedBuild]] = {True: {}, False: {}}


class OverLimitError(InputError):
    pass


def took_too_long(seconds: float) -> OverLimitError:
    return OverLimitError(f"This took more than {seconds:g} seconds. Narrow the filters, or try later.")


def fetch(build: OpenBuild, query: Query) -> list[Row]:
    with _cursor(build, query) as cursor, _limited(cursor, settings.ATLAS_QUERY_SECONDS):
        result = cursor.execute(query.sql, query.arguments)
        names = [column[0] for column in result.description]
        return [dict(zip(names, row, strict=True)) for row in result.fetchall()]


def fetch_columns(build: OpenBuild, query: Query) -> pa.Table:
    with _cursor(build, query) as cursor, _limited(cursor, settings.ATLAS_QUERY_SECONDS):
        return cursor.sql(query.sql, params=query.arguments).to_arrow_table()


def fetch_once(build: OpenBuild, query: Query) -> list[Row]:
    """For a few rows that many requests need. A build never changes, so they are remembered."""
    key = f"rows-{fingerprint(build, query)}"
    return cast("list[Row]", memory.get_or_set(key, lambda: fetch(build, query), timeout=None))


def fetch_columns_once(build: OpenBuild, query: Query) -> pa.Table:
    """For rows that take long to count, and that several parts of a page need."""
    return memory.get_or_set(f"columns-{fingerprint(build, query)}", lambda: fetch_columns(build, query))


def fingerprint(build: OpenBuild, query: Query) -> str:
    """Changes whenever the rows might, without running their query."""
    frames = {name: _digest(frame) for name, frame in query.frames.items()}
    beside = [(name, one.products) for name, one in query.beside.items()]
    return hashlib.sha256(repr((build.products, query.sql, query.arguments, frames, *beside)).encode()).hexdigest()[:32]


def _digest(frame: pa.Table) -> str:
    pyarrow.csv.write_csv(frame, text := io.BytesIO())
    return hashlib.sha256(text.getbuffer()).hexdigest()


def stream(build: OpenBuild, query: Query) -> Iterator[pa.RecordBatch]:
    with _cursor(build, query) as cursor:
        with _limited(cursor, settings.ATLAS_QUERY_SECONDS * _EXPORT_TIME_FACTOR):
            batches = iter(cursor.sql(query.sql, params=query.arguments).to_arrow_reader(_BATCH_ROWS))
            first = next(batches, None)
        if first is not None:
            yield first
            with _explaining_lack_of_room():
                yield from batches


def set_limits(memory_mb: int, spill_mb: int) -> None:
    """For all of this process's queries together."""
    with _setting_up:
        _database(is_limited=True).execute(f"SET GLOBAL memory_limit = '{memory_mb:d}MiB'")
        _database(is_limited=True).execute(f"SET GLOBAL max_temp_directory_size = '{spill_mb:d}MiB'")


@contextmanager
def explaining_full_disk() -> Iterator[None]:
    try:
        yield
    except (OSError, duckdb.IOException) as error:
        if any(os.strerror(code) in str(error) for code in (errno.ENOSPC, errno.EDQUOT)):
            raise OverLimitError(DISK_FULL) from None
        raise


def connect_without_limits() -> connections.Connection:
    """A new DuckDB, which takes what memory the machine has, and needs no home."""
    connection = connections.connect(settings.ATLAS_MEMORY_MB, own_spill_folder())
    return connection.execute("RESET GLOBAL memory_limit")


@contextmanager
def until_abandoned(cursor: connections.Connection) -> Iterator[None]:
    with _limited(cursor, math.inf):
        yield


@cache
def _database(*, is_limited: bool) -> connections.Connection:
    if is_limited:
        connection = connections.connect(settings.ATLAS_MEMORY_MB // 2, claim_spill_folder())
    else:
        connection = connect_without_limits()
    connection.execute("SET GLOBAL parquet_metadata_cache = true")
    return connection


@contextmanager
def _cursor(build: OpenBuild, query: Query) -> Iterator[connections.Connection]:
    """A connection in which the build's products that the query names are tables."""
    current_asker.get().checkpoint()
    with ExitStack() as stack:
        cursor = stack.enter_context(_reading(build, build.products.named_in(query.sql)))
        for prefix, other in query.beside.items():
            stack.enter_context(_reading(other, names := other.products.named_in(query.sql, f"{prefix}_")))
            for name in names:
                cursor.execute(f"CREATE TEMP VIEW {prefix}_{name} AS FROM {_database_of(other)}.{name}")
        if query.follows:
            cursor.execute("SET SESSION preserve_insertion_order = true")
        for name, frame in query.frames.items():
            cursor.register(name, frame)
        yield cursor


@contextmanager
def _reading(build: OpenBuild, products: set[str]) -> Iterator[connections.Connection]:
    with _attached(build) as (attached, cursor):
        with attached.defining:  # which reads files, and so holds up no other build
            if (new := products - attached.defined) and build.products.define(cursor, new):
                attached.defined |= new
        try:
            yield cursor
        except (duckdb.CatalogException, duckdb.IOException, OSError):
            build.check_files()
            raise


def _database_of(build: OpenBuild) -> str:
    return "build_" + hashlib.sha256(repr(build.products).encode()).hexdigest()[:24]


@contextmanager
def _attached(build: OpenBuild) -> Iterator[tuple[_AttachedBuild, connections.Connection]]:
    """Each build has a database of its own. They take memory, so those that were used longest ago are let go."""
    database, is_limited = _database_of(build), current_asker.get().is_limited
    with _setting_up:
        cursor, builds = _database(is_limited=is_limited).cursor(), _builds[is_limited]
        if database not in builds:
            for idle in [name for name, one in builds.items() if not one.readers][:-_BUILDS_KEPT]:
                cursor.execute(f"DETACH {idle}")
                del builds[idle]
            cursor.execute(f"ATTACH IF NOT EXISTS ':memory:' AS {database}; USE {database}; {MACROS}")
        attached = builds[database] = builds.pop(database, _AttachedBuild())
        attached.readers.add(cursor)
    try:
        with cursor:
            cursor.execute(f"USE {database}")
            yield attached, cursor
    finally:
        attached.readers.remove(cursor)


@contextmanager
def _limited(cursor: connections.Connection, seconds: float) -> Iterator[None]:
    """Ends the query when its time is up, or its asker has left."""
    asker = current_asker.get()
    deadline = time.monotonic() + (seconds if asker.is_limited else math.inf)
    ended, interrupted = threading.Event(), threading.Event()

    def watch() -> None:
        while not ended.wait(min(seconds, POLL_SECONDS)):
            if time.monotonic() >= deadline or asker.has_left():
                interrupted.set()
                with suppress(duckdb.ConnectionException):  # it has ended meanwhile
                    cursor.interrupt()

    threading.Thread(target=watch).start()
    try:
        with _explaining_lack_of_room():
            yield
    except (duckdb.InterruptException, OSError):
        if not interrupted.is_set():
            raise
        raise (Abandoned() if asker.has_left() else took_too_long(seconds)) from None
    finally:
        ended.set()


@contextmanager
def _explaining_lack_of_room() -> Iterator[None]:
    try:
        with explaining_full_disk():
            yield
    except (duckdb.OutOfMemoryException, OSError) as error:  # Arrow's reader turns each of DuckDB's into an OSError
        if "Out of Memory" not in str(error):
            raise
        raise OverLimitError("This needs more memory than is free. Narrow the filters, or try later.") from None
