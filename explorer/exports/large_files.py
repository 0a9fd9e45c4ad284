"""A build never changes, so a large export is made once, by a helper, and then sent from the cache as a file."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import IO, cast
from uuid import UUID

import django
from django.conf import settings
from django.core.cache import cache as memory
from django.db import connection
from isal.igzip import IGzipFile

from explorer.exports.cache import PARTIAL, ExportCache, ExportTooLargeError
from explorer.exports.helper_pool import HelperPool
from ingest import __version__
from ingest.models import Dataset
from studies.tables import reading
from studies.tables.basis import Basis

Writer = Callable[[IO[bytes]], object]

_MAKERS = 2
_NICENESS = 15  # each has a thread for every core, for minutes
_TIME_FACTOR = 240  # times the limit on a page's query: an hour by default
_makers = HelperPool("making other downloads", _MAKERS, most_orders=16, prepare=django.setup, niceness=_NICENESS)


@dataclass(frozen=True)
class LargeFile:
    datasets: Sequence[tuple[int, UUID]]  # the number and the key of each whose figures it holds
    identity: object  # differs whenever its content might
    write: Writer  # is pickled, for the helper
    compressed: bool = False

    @property
    def name(self) -> str:
        identity = (__version__, self.datasets, self.identity, self.compressed)
        return "-".join([*(str(pk) for pk, _ in self.datasets), hashlib.sha256(repr(identity).encode()).hexdigest()])

    def open_if_made(self) -> IO[bytes] | None:
        return _cache().open(self.name)

    def make_and_open(self, asker: str) -> IO[bytes]:
        # Finding out that a file is too large empties the cache, so it is found out only once.
        if refusal := memory.get(self.name):
            raise ExportTooLargeError(refusal)
        task = partial(_make, self, _cache(), settings.ATLAS_MEMORY_MB // 2 // _MAKERS)
        try:
            _makers.run(self.name, asker, task, settings.ATLAS_QUERY_SECONDS * _TIME_FACTOR)
        except ExportTooLargeError as error:
            memory.set(self.name, str(error), timeout=None)
            raise
        if (file := self.open_if_made()) is None:
            raise reading.OverLimitError("Other downloads took this one's place. Try again in a minute.")
        return file


def datasets_of(basis: Basis) -> list[tuple[int, UUID]]:
    names = [build.name for build in basis.builds()]
    return list(Dataset.objects.filter(name__in=names).values_list("pk", "key"))


def remove_all_exports() -> None:
    _cache().remove(lambda name: True)


def remove_exports_of(dataset: Dataset) -> None:
    _cache().remove(lambda name: str(dataset.pk) in name.split("-")[:-1])


def remove_dead_exports() -> None:
    """Those of deleted datasets, and what a helper that died had begun."""
    existing: set[str] = set()

    def is_dead(name: str) -> bool:
        datasets = set(name.split("-")[:-1])
        if not datasets <= existing:
            existing.update(map(str, Dataset.objects.values_list("pk", flat=True)))
        return name.endswith(PARTIAL) or not datasets <= existing

    _cache().remove(is_dead)


def _cache() -> ExportCache:
    return ExportCache(settings.ATLAS_HOME / "exports", settings.ATLAS_EXPORT_CACHE_MB)


def _make(export: LargeFile, cache: ExportCache, memory_mb: int) -> None:
    if made := cache.open(export.name):  # while this order waited
        made.close()
        return
    try:
        with reading.explaining_full_disk():
            reading.set_limits(memory_mb, spill_mb=cache.megabytes)
            with cache.writing(export.name) as file:
                if export.compressed:
                    with IGzipFile(fileobj=file, mode="wb", mtime=0) as compressing:  # type: ignore[no-untyped-call]
                        export.write(cast("IO[bytes]", compressing))
                else:
                    export.write(file)
    finally:
        connection.close()
