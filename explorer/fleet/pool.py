"""This machine's worker processes: started, replaced when they die, and stopped."""

import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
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
    def __init__(self, log: Path | None = None) -> None:
        others = sorted({kind.role for kind in JOB_KINDS} - {READER})
        self._roles = [READER] * (settings.ATLAS_READERS or _cores()) + others
        self._log = log
        self._processes: dict[int, subprocess.Popen[bytes]] = {}
        self._tended = 0.0

    def tend(self) -> None:
        if time.monotonic() - self._tended < _HEARTBEAT_SECONDS:
            return
        self._tended = time.monotonic()
        for slot, role in enumerate(self._roles):
            if (process := self._processes.get(slot)) and (code := process.poll()) is not None:
                cause = f"was killed by {signal.Signals(-code).name}" if code < 0 else f"exited with code {code}"
                _end(process)
                # A full disk can kill a process that writes to SQLite's shared memory.
                _release_jobs(process, fault=None if is_disk_full() else f"its worker {cause}")
                del self._processes[slot]
            if slot not in self._processes:
                self._processes[slot] = self._start(role)
        now = timezone.now()
        rows = [Worker(worker_name(process.pid), self._roles[slot], now) for slot, process in self._processes.items()]
        Worker.objects.bulk_create(
            rows, update_conflicts=True, update_fields=["role", "seen_at"], unique_fields=["name"]
        )
        _clear_scratch()

    def stop(self) -> None:
        """At once: an unfinished job has published nothing, and goes back to the queue."""
        for process in self._processes.values():
            _end(process)
        for process in self._processes.values():
            _release_jobs(process, fault=None)
        self._processes.clear()
        _clear_scratch()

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
