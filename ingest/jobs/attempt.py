"""One worker's try at one job: the claim, its lease, its files and how it ends."""

import logging
import os
import shutil
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Generic

from django.conf import settings
from django.core.exceptions import ObjectDoesNotExist
from django.db import DatabaseError, InterfaceError, connection, transaction
from django.utils import timezone

from ingest import storage
from ingest.errors import InputError, MustWaitError, TemporaryError
from ingest.jobs.interruptions import NO_STORAGE, despite_interruptions, interruption_behind
from ingest.jobs.model import UNCLAIMED, AnyJob, State

logger = logging.getLogger(__name__)

_HEARTBEAT_SECONDS = 1.0


class ClaimLostError(Exception):
    """The job was cancelled, deleted or given to another worker."""


def worker_name(pid: int) -> str:
    return f"{socket.gethostname()}:{pid}"


class Attempt(Generic[AnyJob]):
    def __init__(self, job: AnyJob) -> None:
        self.job = job
        self.row = type(job).objects.filter(pk=job.pk, token=job.token, state=State.RUNNING)
        self.scratch: Path = settings.ATLAS_SCRATCH / str(job.token)
        self.on_lost: Callable[[], object] = lambda: None
        self._progress: dict[str, object] = {}
        self._uncommitted_files: list[str] = []
        self._lost = threading.Event()
        self._ended = threading.Event()

    def report(self, **progress: object) -> None:
        """Note progress for the next heartbeat to store, and stop here if the claim is gone."""
        self._progress = self._progress | progress
        if self._lost.is_set():  # for every page, so it does not wait
            raise ClaimLostError

    def pause(self, seconds: float) -> None:
        if self._lost.wait(seconds):
            raise ClaimLostError

    def store(self, local: Path, folder: str) -> str:
        """Store a file or folder under a name of this attempt's own. It stays only if a commit follows."""
        storage.move_in(local, name := self.reserve(folder, local.name))
        return name

    def reserve(self, folder: str, name: str) -> str:
        """A name in storage of this attempt's own. What is written there stays only if a commit follows."""
        self._uncommitted_files.append(reserved := f"{folder}/{self.job.token}-{name}")
        return reserved

    def commit(self, **fields: object) -> None:
        with self.committing(**fields):
            pass

    def finish(self) -> None:
        with self.finishing():
            pass

    @contextmanager
    def committing(self, **fields: object) -> Iterator[None]:
        """A transaction that only the holder of the claim can commit."""
        with transaction.atomic():
            if not self.row.update(**{"token": self.job.token} | fields):
                raise ClaimLostError
            yield
            # From here the row may name the files, even if the commit's answer never arrives.
            self._uncommitted_files.clear()

    @contextmanager
    def finishing(self, state: State = State.DONE, reason: str = "", **fields: object) -> Iterator[None]:
        outcome = {"state": state, "reason": reason, "finished_at": timezone.now(), **UNCLAIMED}
        with self.committing(**self._progress | fields | outcome):
            yield

    def run(self, work: Callable[["Attempt[AnyJob]"], None]) -> None:
        heartbeat = threading.Thread(target=self._keep_lease, daemon=True)
        heartbeat.start()
        try:
            if storage.is_away():  # or each try would download a whole archive, only to lose its result
                raise MustWaitError(NO_STORAGE, settings.ATLAS_COOL_DOWN_SECONDS)
            self.scratch.mkdir(parents=True)
            work(self)
            logger.info("%s: finished", self.job)
        except Exception as error:
            self._settle(error)
        finally:
            self._ended.set()
            heartbeat.join()
            shutil.rmtree(self.scratch, ignore_errors=True)
            if self._uncommitted_files and not storage.is_away():
                for name in self._uncommitted_files:
                    storage.remove(name)

    def _settle(self, error: Exception) -> None:
        if self._is_deleted():  # whatever then went wrong, since its rows and files are gone
            logger.info("%s: stopped, since it was deleted", self.job)
            return
        if isinstance(error, ClaimLostError) or self._lost.is_set():
            logger.info("%s: stopped, no longer ours", self.job)
            return
        record = self._outcome_of(error)
        shutil.rmtree(self.scratch, ignore_errors=True)  # the database may need the room
        # Unrecorded, the attempt would lapse, and count as the job's fault.
        despite_interruptions(record, lambda reason: logger.warning("%s: %s", self.job, reason))

    def _is_deleted(self) -> bool:
        with suppress(DatabaseError, InterfaceError):
            return not type(self.job).objects.filter(pk=self.job.pk).exists()
        return False

    def _outcome_of(self, error: Exception) -> Callable[[], None]:
        if isinstance(error, MustWaitError):
            logger.info("%s: %s", self.job, error)
            return partial(self.row.postpone, str(error), error.delay)
        delay = settings.ATLAS_COOL_DOWN_SECONDS * 2**self.job.attempts
        expected, interruption = isinstance(error, InputError | TemporaryError), interruption_behind(error)
        logger.warning("%s: %s", self.job, error, exc_info=not (expected or interruption))
        if interruption:
            return partial(self.row.postpone, interruption, delay)
        if isinstance(error, InputError):
            return partial(self.row.fail, str(error))
        # Reasons are public, and an unforeseen error's text may hold paths or credentials.
        return partial(self.row.retry, str(error) if expected else f"{type(error).__name__}; see the log", delay)

    def _keep_lease(self) -> None:
        lease = timedelta(seconds=settings.ATLAS_LEASE_SECONDS)
        while not self._ended.wait(_HEARTBEAT_SECONDS):
            try:
                if not self.row.update(lease_until=timezone.now() + lease, **self._progress):
                    self._lost.set()
                    with suppress(Exception):  # what it would interrupt may have just closed
                        self.on_lost()
            except (DatabaseError, InterfaceError) as error:
                logger.warning("%s: could not renew the lease: %s", self.job, error)
                connection.close()
        connection.close()


def perform(model: type[AnyJob], pk: int, work: Callable[[Attempt[AnyJob]], None]) -> None:
    """Do the job if it is still waiting. A message that comes twice, or too late, does nothing."""
    if job := model.objects.claim(pk, worker_name(os.getpid())):
        try:
            name = str(job)  # which loads the rows that it belongs to, for every later line of the log
        except ObjectDoesNotExist:
            return
        logger.info("%s: attempt %d", name, job.attempts)
        Attempt(job).run(work)
