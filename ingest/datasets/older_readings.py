"""Copies among what older releases read. They stored no digest of a file's records, and format 1 no trace either.

The files may be gone, so a digest is known only once a copy turns up, which is recognised by its page table. The old
row is then lent what `copies` goes by. A dataset with no such rows costs one look into an index that lacks it.
"""

import hashlib
from base64 import b32decode, b64encode
from collections import Counter, defaultdict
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
from ingest.formats.hosts.urls import without_credentials
from ingest.formats.page import Skip, newly_skipped
from ingest.jobs.model import FINISHED, State
from ingest.models import Dataset, Shard
from ingest.models.shards import READ, READ_BY_OLDER_RELEASE

Shards = QuerySet[Shard]

_OF_CAPTURES = ["url", "captured", "digest"]
_OF_FORMAT_1 = ["url", "links"]
_SOMETIMES_PAGES_NOW = (Skip.STATUS, Skip.INVALID_URL, Skip.NOT_A_RESPONSE)  # a 206, or an address with no scheme
_BASE_32_LENGTHS = (26, 32, 45, 52, 77, 103)  # of MD5, SHA-1 and the four of SHA-2


def recognise_in_older(fresh: Shard, table: Path) -> None:
    """Tell the older readings that are copies of a fresh one, or of a section of it, or that hold one."""
    if not fresh.contents or (older := _older_readings(fresh.dataset_id)) is None:
        return
    packages = list(older.exclude(members="").exclude(location=fresh.location).defer("marks"))
    keys = _keys(table) if packages else np.empty(0, np.int64)
    for archive, start in _places(fresh):
        _lend_trace(older, archive, table, start)
        _lend_digest(older, archive, table, start)
        for package in packages:
            if _holds(package, keys[start : start + archive.rows], newly_skipped(archive.skipped)):
                _add_member(older, package, archive.digest)


def recognise_among_older(dataset: Dataset) -> None:
    """Older readings that are copies of each other then count once."""
    if (older := _older_readings(dataset.pk)) is None:
        return
    counted = older.filter(state__in=FINISHED).defer("marks")
    suspects: defaultdict[object, list[Shard]] = defaultdict(list)
    for shard in counted.filter(state=State.DONE).order_by("pk"):
        suspects[shard.opening, shard.pages, shard.revisits, frozenset((shard.skipped or {}).items())].append(shard)
    same = [pair for group in suspects.values() if len(group) > 1 for pair in _twins_among(group)]
    packages = list(counted.exclude(members=""))
    loose = counted.filter(members="", page_table_version__gt=1) if packages else []
    held = [(one, shard) for shard in loose for one in packages if _holds(one, _stored_keys(shard.page_table))]
    if same or held:
        with counting_each_once(dataset.pk):
            for first, other in same:
                counted.filter(pk__in=[first.pk, other.pk]).update(contents=first.contents or first.sha256)
            for package, shard in held:
                _add_member(older, package, shard.sha256)


def _older_readings(dataset_id: int) -> Shards | None:
    older = Shard.objects.filter(READ_BY_OLDER_RELEASE, dataset=dataset_id)
    return older.filter(state__in=READ).exclude(page_table="") if older.exists() else None


def _places(fresh: Shard) -> Iterator[tuple[Section, int]]:
    """The whole file and its sections, each with its first row."""
    start, archives = 0, fresh.archives
    if len(archives) > 1:
        yield fresh.whole, 0
    for archive in archives:
        if archive.trace:
            yield archive, start
        start += archive.rows


def _lend_trace(older: Shards, fresh: Section, table: Path, start: int) -> None:
    """Give a shard that starts with the same pages as much of the fresh trace as is surely its own too."""
    states = FINISHED if fresh.is_damaged else [State.DAMAGED]
    for old in older.filter(state__in=states, opening__in=["", fresh.opening]):
        trace = fresh.trace if old.pages >= fresh.pages else fresh.opening
        if trace != old.marks and trace.startswith(old.marks) and (pages := min(old.pages, fresh.pages)):
            stored = _stored_pages(old.page_table, _OF_FORMAT_1)
            if stored and stored[:pages].equals(_pages(table, _OF_FORMAT_1, start)[:pages]):
                older.filter(sha256=old.sha256).update(marks=trace, opening=fresh.opening)


def _lend_digest(older: Shards, fresh: Section, table: Path, start: int) -> None:
    if fresh.is_damaged:
        return
    whole = older.filter(damage="", pages__lte=fresh.pages + newly_skipped(fresh.skipped))
    sizes = whole.exclude(contents=fresh.digest).values_list("pk", "pages", "revisits", "skipped", "opening")
    for pk, pages, revisits, skipped, opening in sizes:
        has_as_many_records = pages + revisits + sum((skipped or {}).values()) == fresh.records
        is_suspect = has_as_many_records or (pages == fresh.pages and opening in ("", fresh.opening))
        if is_suspect and _has_the_same_captures(whole.get(pk=pk), fresh, table, start):
            whole.filter(pk=pk).update(contents=fresh.digest, marks=fresh.trace, opening=fresh.opening)


def _has_the_same_captures(old: Shard, fresh: Section, table: Path, start: int) -> bool:
    """Their pages may differ only by as many as the two readers' reasons for skipping account for."""
    columns = _OF_FORMAT_1 if old.page_table_version == 1 else _OF_CAPTURES
    if (stored := _stored_pages(old.page_table, columns)) is None:
        return False
    before, now = Counter(_keys_of(stored)), Counter(_keys_of(_pages(table, columns, start)[: fresh.pages]))
    newly_read = sum(max(0, old.whole.skipped.get(why, 0) - fresh.skipped.get(why, 0)) for why in _SOMETIMES_PAGES_NOW)
    return (
        bool(before & now or old.marks == fresh.trace)
        and (before - now).total() <= newly_skipped(fresh.skipped)
        and (now - before).total() <= newly_read
    )


def _twins_among(shards: list[Shard]) -> Iterator[tuple[Shard, Shard]]:
    """Each twin, after the first of its kind."""
    columns = _OF_CAPTURES if all(shard.page_table_version > 1 for shard in shards) else _OF_FORMAT_1
    firsts: dict[bytes, Shard] = {}
    for shard in shards:
        if pages := _stored_pages(shard.page_table, columns):
            digest = hashlib.sha256(msgspec.msgpack.encode(pages.to_pydict())).digest()
            if (first := firsts.setdefault(digest, shard)) != shard:
                yield first, shard


def _pages(file: Path | IO[bytes], columns: list[str], start: int = 0) -> pa.Table:
    rows = pq.ParquetFile(file).read([*columns, "revisit"])[start:]  # which format 1 lacks
    is_page = rows["revisit"].is_null() if "revisit" in rows.column_names else rows["url"].is_valid()
    return rows.select(columns).filter(is_page)


def _stored_pages(name: str, columns: list[str]) -> pa.Table | None:
    with suppress(FileNotFoundError), storage.filesystem().open(storage.address(name)) as file:
        return _pages(file, columns)
    return None


def _keys(file: Path | IO[bytes]) -> NDArray[np.int64]:
    return np.fromiter(_keys_of(pq.ParquetFile(file).read(_OF_CAPTURES)), np.int64)


def _keys_of(rows: pa.Table) -> Iterator[int]:
    """A number for each row, which tells it from other captures, and is the same whichever release read it."""
    for row in rows.to_pylist():
        captured = row.get("captured") or ""
        is_month = captured.endswith("-01T00:00:00Z")  # which was no date
        digest = _in_old_base_64(row.get("digest") or "")
        yield hash((without_credentials(row["url"]), "" if is_month else captured, digest, repr(row.get("links"))))


def _in_old_base_64(digest: str) -> str:
    """Version 2 put such a digest in upper case, which cannot be undone. So all are compared in that form."""
    value = digest.rpartition(":")[2]
    if len(value) in _BASE_32_LENGTHS:
        with suppress(ValueError):
            value = b64encode(b32decode(value + "=" * (-len(value) % 8))).decode()
    return value.upper().rstrip("=").replace("-", "+").replace("_", "/")


@lru_cache(maxsize=2**12)
def _stored_keys(name: str) -> NDArray[np.int64]:
    """Kept, since every fresh reading asks for those of every older package."""
    with suppress(FileNotFoundError), storage.filesystem().open(storage.address(name)) as file:
        return _keys(file)
    return np.empty(0, np.int64)


def _holds(package: Shard, run: NDArray[np.int64], gaps: int = 0) -> bool:
    """Whether it has these rows in this order, with no more than so many others between them."""
    rows = _stored_keys(package.page_table)
    starts = np.flatnonzero(np.isin(rows, run[:1]))
    stretches = (iter(rows[start : start + len(run) + gaps]) for start in starts)
    return any(all(key in stretch for key in run) for stretch in stretches)


def _add_member(older: Shards, package: Shard, digest: str) -> None:
    twins = older.filter(sha256=package.sha256).exclude(members__contains=digest)
    twins.update(members=Concat("members", Value(f" {digest}")))
