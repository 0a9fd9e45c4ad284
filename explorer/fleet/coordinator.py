"""The background thread of every command that needs jobs to get done."""

import logging
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.conf import settings
from django.db import connection
from filelock import FileLock, Timeout

from explorer.fleet.celery_app import JOB_KINDS, LOCAL_BROKER_FOLDER
from explorer.fleet.pool import WorkerPool
from explorer.fleet.sweep import INTERVAL, sweep_in_turn
from explorer.models import SweepTurn, Worker
from ingest.models import ServerTurn

logger = logging.getLogger(__name__)

_MAX_LOG_BYTES = 10 * 2**20


@contextmanager
def coordinating(join_fleet: bool = False, on_demand: bool = False) -> Iterator[None]:
    """With a broker, this sweeps. Without one, whichever command holds the lock also runs the workers.

    A command that ends with its work has them start `on_demand`, since each takes a while to.
    """
    coordinator = _Coordinator(WorkerPool() if join_fleet else None, on_demand)
    coordinator.start()
    try:
        yield
    finally:
        coordinator.stopping.set()
        coordinator.join()


class _Coordinator(threading.Thread):
    def __init__(self, pool: WorkerPool | None, on_demand: bool) -> None:
        super().__init__(daemon=True)
        self.stopping = threading.Event()
        self._pool = pool
        self._on_demand = on_demand
        self._lock = FileLock(settings.ATLAS_HOME / "workers.lock")

    def run(self) -> None:
        last_fault = ""
        while not self.stopping.is_set():
            try:
                self._step()
                last_fault = ""
            except Exception as error:  # a broker or a disk may be back in a moment
                if (fault := f"{type(error).__name__}: {error}") != last_fault:
                    logger.warning("The sweep will try again after this: %s", last_fault := fault)
                connection.close()
            self.stopping.wait(INTERVAL.total_seconds())
        try:
            if self._pool:
                self._pool.stop()
        finally:
            self._lock.release(force=True)
            connection.close()

    def _step(self) -> None:
        if not (settings.ATLAS_BROKER_URL or self._pool):
            with suppress(Timeout):
                self._lock.acquire(blocking=False)
            if not self._lock.is_locked:
                return
            _take_over()
            self._pool = WorkerPool(_workers_log(), self._on_demand)
        if self._pool:
            self._pool.tend()
        sweep_in_turn()


def _take_over() -> None:
    """The last holder's workers ended with it, so nothing that the rows say is running still is."""
    for kind in JOB_KINDS:
        jobs = kind.model.objects.all()
        jobs.postpone()
        jobs.active().exclude(sent_at=None).update(sent_at=None)
    for model in (Worker, ServerTurn, SweepTurn):
        model.objects.all().delete()
    shutil.rmtree(LOCAL_BROKER_FOLDER, ignore_errors=True)


def _workers_log() -> Path:
    log = settings.ATLAS_HOME / "workers.log"
    if log.exists() and log.stat().st_size > _MAX_LOG_BYTES:
        log.replace(log.with_suffix(".log.1"))
    return log
