"""The folders that readers' queries spill to. Each process has its own, and holds a lock on it while it lives."""

import atexit
import shutil
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import mkdtemp
from uuid import uuid4

from django.conf import settings
from filelock import FileLock, Timeout


def claim_spill_folder() -> Path:
    """DuckDB makes the folder when it first needs it."""
    folder = settings.ATLAS_HOME / f"spill-{uuid4().hex}"
    lock = FileLock(folder.with_suffix(".lock"), thread_local=False)
    lock.acquire()
    atexit.register(_remove, folder, lock)
    return folder


def own_spill_folder() -> Path:
    """For a DuckDB of a process that may have no home."""
    return _temporary_folder() / uuid4().hex


@cache
def _temporary_folder() -> Path:
    atexit.register(shutil.rmtree, folder := mkdtemp(prefix="crawl-atlas-"), ignore_errors=True)
    return Path(folder)


def remove_abandoned_spill() -> None:
    for folder in {path.with_suffix("") for path in settings.ATLAS_HOME.glob("spill-*")}:
        lock = FileLock(folder.with_suffix(".lock"))
        with suppress(Timeout):
            lock.acquire(blocking=False)
            _remove(folder, lock)


def _remove(folder: Path, lock: FileLock) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    Path(lock.lock_file).unlink(missing_ok=True)
    lock.release()
