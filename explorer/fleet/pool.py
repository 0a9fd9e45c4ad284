"""This machine's worker processes: started, replaced when they die, and stopped."""

import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from operator import countOf
from pathlib import Path

from django.conf import settings
from django.utils import timezone

from explorer.fleet.celery_app import JOB_KINDS, READER
from explorer.models import Worker
from ingest.jobs.attempt import worker_name
from ingest.jobs.interruptions import is_disk_full
from ingest.jobs.model import State
from ingest.models import ServerTurn

_HEARTBEAT_SECONDS = 1.0


class WorkerPool:
    def __init__(self, log: Path | None = None, on_demand: bool = False) -> None:
        self._sizes = {kind.role: 1 for kind in JOB_KINDS} | {READER: settings.ATLAS_READERS or _cores()}
        self._log = log
        self._on_demand = on_demand
        self._roles: dict[subprocess.Popen[bytes], str] = {}
        self._tended = 0.0

    def tend(self) -> None:
        for role, size in self._sizes.items():
            if (running := countOf(self._roles.values(), role)) < size:
                for _ in range(running, _jobs_for(role, size) if self._on_demand else size):
                    self._roles[self._start(role)] = role
                    self._tended = 0.0  # so that it has its row at once
        if time.monotonic() - self._tended >= _HEARTBEAT_SECONDS:
            self._tended = time.monotonic()
            self._bury_the_dead()
            self._report_the_living()
            _clear_scratch()

    def stop(self) -> None:
        """At once: an unfinished job has published nothing, and goes back to the queue."""
        for process in self._roles:
            _end(process)
        for process in self._roles:
            _release_jobs(process, fault=None)
        self._roles.clear()
        _clear_scratch()

    def _bury_the_dead(self) -> None:
        for process in list(self._roles):
            if (code := process.poll()) is not None:
                cause = f"was killed by {signal.Signals(-code).name}" if code < 0 else f"exited with code {code}"
                _end(process)
                # A full disk can kill a process that writes to SQLite's shared memory.
                _release_jobs(process, fault=None if is_disk_full() else f"its worker {cause}")
                del self._roles[process]

    def _report_the_living(self) -> None:
        rows = [Worker(worker_name(process.pid), role, timezone.now()) for process, role in self._roles.items()]
        Worker.objects.bulk_create(
            rows, update_conflicts=True, update_fields=["role", "seen_at"], unique_fields=["name"]
        )

    def _start(self, role: str) -> subprocess.Popen[bytes]:
        log = os.open(self._log, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600) if self._log else os.dup(2)
        try:
            return subprocess.Popen(
                [sys.executable, "-P", "-m", "explorer.fleet.worker_process", role],
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                process_group=0,  # so that one signal ends a worker together with its parser
            )
        finally:
            os.close(log)


def _jobs_for(role: str, at_most: int) -> int:
    counts = (kind.model.objects.active()[:at_most].count() for kind in JOB_KINDS if kind.role == role)
    return min(sum(counts), at_most)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _end(process: subprocess.Popen[bytes]) -> None:
    with process, suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)


def _release_jobs(process: subprocess.Popen[bytes], fault: str | None) -> None:
    """We know that this worker is gone, so its job need not wait for the lease to lapse."""
    name = worker_name(process.pid)
    for kind in JOB_KINDS:
        jobs = kind.model.objects.filter(state=State.RUNNING, worker=name)
        if fault:
            jobs.retry(fault)
        else:
            jobs.postpone()
    ServerTurn.objects.filter(worker=name).delete()
    Worker.objects.filter(name=name).delete()


def _clear_scratch() -> None:
    """A folder is named after its attempt's token. Listing comes first, so that a new attempt's is safe."""
    if folders := list(settings.ATLAS_SCRATCH.glob("*")):
        running = (kind.model.objects.filter(state=State.RUNNING) for kind in JOB_KINDS)
        tokens = {str(token) for jobs in running for token in jobs.values_list("token", flat=True)}
        for folder in folders:
            if folder.name not in tokens:
                shutil.rmtree(folder, ignore_errors=True)
