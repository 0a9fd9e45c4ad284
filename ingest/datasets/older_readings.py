"""Older releases stored no digests of records, and format 1 no marks either. Their files may be gone, so their copies
are recognised by their page tables, and their rows are lent what `copies` goes by.
"""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import IO

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from django.db.models import QuerySet, Value
from django.db.models.functions import Concat
from numpy.typing import NDArray

from ingest import storage
from ingest.datasets.copies import counting_each_once
from ingest.formats.archives.sections import Section
from ingest.jobs.model import FINISHED, State
from ingest.models import Dataset, Shard
from ingest.models.shards import READ

_OF_CAPTURES = ("url", "captured", "digest")
_OF_FORMAT_1 = ("url", "links")


def recognise_in_older(fresh: Shard, table: Path) -> None:
    """Tell the older readings that are copies of a fresh one, or of a section of it, or that hold one."""
    if not fresh.contents:
        return
    packages = list(_packages(_older(fresh.dataset_id)).exclude(location=fresh.location))
    keys = _keys(table) if packages else np.empty(0, np.int64)
    for archive, start in _places(fresh):
        _lend_marks(fresh.dataset_id, archive, table, start)
        _lend_digest(fresh.dataset_id, archive, table, start)
        for package in packages:
            if _holds(package, keys[start : start + archive.rows]):
                _add_member(package, archive.digest)


def recognise_among_older(dataset: Dataset) -> None:
    """Older readings that are copies of each other then count once."""
    if dataset.made_of != Dataset.MadeOf.FILES or dataset.is_web_graph:
        return
    counted = _older(dataset.pk).filter(state__in=FINISHED).defer("marks")
    suspects: defaultdict[object, list[Shard]] = defaultdict(list)
    for shard in counted.filter(state=State.DONE).order_by("pk"):
        suspects[shard.opening, shard.pages, frozenset((shard.skipped or {}).items())].append(shard)
    same = [pair for group in suspects.values() for pair in _twins_among(group)]
    packages = list(_packages(counted))
    loose = counted.filter(members="", page_table_version__gt=1) if packages else []
    held = [(one, shard) for shard in loose for one in packages if _holds(one, _stored_keys(shard.page_table))]
    if same or held:
        with counting_each_once(dataset.pk):
            for first, other in same:
                counted.filter(pk__in=[first.pk, other.pk]).update(contents=first.contents or first.sha256)
            for package, shard in held:
                _add_member(package, shard.sha256)


def _older(dataset_id: int) -> QuerySet[Shard]:
    read = Shard.objects.filter(dataset=dataset_id, state__in=READ, sections__isnull=True)
    return read.exclude(page_table="").exclude(sha256="")


def _packages(shards: QuerySet[Shard]) -> QuerySet[Shard]:
    return shards.exclude(members="").defer("marks")


def _places(fresh: Shard) -> Iterator[tuple[Section, int]]:
    """The whole file and its sections, each with its first row."""
    start, archives = 0, fresh.archives
    if len(archives) > 1:
        yield fresh.whole, 0
    for archive in archives:
        if archive.marks:
            yield archive, start
        start += archive.rows


def _lend_marks(dataset_id: int, fresh: Section, table: Path, start: int) -> None:
    """Give a shard that starts with the same pages as many of the fresh marks as are surely its own too."""
    states = FINISHED if fresh.is_damaged else [State.DAMAGED]
    for old in _older(dataset_id).filter(state__in=states, opening__in=["", fresh.opening]):
        marks = fresh.marks if old.pages >= fresh.pages else fresh.opening
        if marks != old.marks and marks.startswith(old.marks) and (pages := min(old.pages, fresh.pages)):
            stored = _stored_pages(old.page_table, _OF_FORMAT_1)
            if stored and stored[:pages].equals(_pages(table, _OF_FORMAT_1, start)[:pages]):
                _older(dataset_id).filter(sha256=old.sha256).update(marks=marks, opening=fresh.opening)


def _lend_digest(dataset_id: int, fresh: Section, table: Path, start: int) -> None:
    alike = _older(dataset_id).filter(pages=fresh.pages, damage="", opening__in=["", fresh.opening])
    for old in [] if fresh.is_damaged else alike.exclude(contents=fresh.digest):
        columns = _OF_CAPTURES if old.page_table_version > 1 else _OF_FORMAT_1
        if old.marks == fresh.marks or (old.pages and old.page_table_version == 1):
            stored = _stored_pages(old.page_table, columns)
            is_as_long = old.page_table_version == 1 or old.revisits == fresh.revisits
            if stored is not None and is_as_long and stored.equals(_pages(table, columns, start)[: fresh.pages]):
                alike.filter(pk=old.pk).update(contents=fresh.digest, marks=fresh.marks, opening=fresh.opening)


def _twins_among(shards: list[Shard]) -> Iterator[tuple[Shard, Shard]]:
    """Each twin, after the first of its kind."""
    if len(shards) < 2:
        return
    columns = _OF_CAPTURES if all(shard.page_table_version > 1 for shard in shards) else _OF_FORMAT_1
    firsts: dict[tuple[int, bytes], Shard] = {}
    for shard in shards:
        if pages := _stored_pages(shard.page_table, columns):
            digest = hashlib.sha256(msgspec.msgpack.encode(pages.to_pydict())).digest()
            if (first := firsts.setdefault((shard.revisits, digest), shard)) != shard:
                yield first, shard


def _pages(file: Path | IO[bytes], columns: tuple[str, ...], start: int = 0) -> pa.Table:
    rows = pq.ParquetFile(file).read([*columns, "revisit"])[start:]  # which format 1 lacks
    is_page = rows["revisit"].is_null() if "revisit" in rows.column_names else rows["url"].is_valid()
    return rows.select(columns).filter(is_page)


def _stored_pages(name: str, columns: tuple[str, ...]) -> pa.Table | None:
    with suppress(FileNotFoundError), storage.filesystem().open(storage.address(name)) as file:
        return _pages(file, columns)
    return None


def _keys(file: Path | IO[bytes]) -> NDArray[np.int64]:
    """A number for each row, which tells it from other captures."""
    columns = pq.ParquetFile(file).read(_OF_CAPTURES).to_pydict().values()
    return np.fromiter(map(hash, zip(*columns, strict=True)), np.int64)


@lru_cache(maxsize=2**12)
def _stored_keys(name: str) -> NDArray[np.int64]:
    """Kept, since every fresh reading asks for those of every older package."""
    with suppress(FileNotFoundError), storage.filesystem().open(storage.address(name)) as file:
        return _keys(file)
    return np.empty(0, np.int64)


def _holds(package: Shard, run: NDArray[np.int64]) -> bool:
    if not len(run):
        return False
    rows = _stored_keys(package.page_table)
    starts = np.flatnonzero(rows == run[0])
    return any(np.array_equal(rows[start : start + len(run)], run) for start in starts)


def _add_member(package: Shard, digest: str) -> None:
    twins = _older(package.dataset_id).filter(sha256=package.sha256)
    twins.exclude(members__contains=digest).update(members=Concat("members", Value(f" {digest}")))
