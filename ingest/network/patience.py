"""How long a download waits for its server. A person waits in place; a job gives its reader back."""

import math
import random
import sys
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from datetime import datetime, timedelta

from django.conf import settings
from django.utils import timezone

from ingest.errors import MustWaitError, OutOfPatienceError
from ingest.jobs.model import State
from ingest.models import Server
from ingest.models.network import Trouble
from ingest.network.outages import cool_down, forget_trouble
from ingest.network.servers import DOWNLOADING_JOBS, describe_wait, familiar_name, located_on

Pause = Callable[[float], None]

_LATELY = timedelta(minutes=10)
_SHUFFLE_SECONDS = 0.5

# How long a job that has read a part of its file keeps its reader, in leases. A stall takes half of one to show.
_THROUGH_A_BLIP = 3 / 4  # while other work waits
_THROUGH_AN_OUTAGE = 15  # while nothing else does
_BETWEEN_LOOKS = 1 / 12
_LITTLE_TO_LOSE_BYTES = 2**25  # with less, it gives way to other work at the first setback


def has_answered_lately(server: Server, began: datetime) -> bool:
    """If not, whoever began then is more likely offline than in an outage."""
    return server.answered_at is not None and server.answered_at > began - _LATELY


class Patience(ABC):
    most_strikes = math.inf  # against one file, if fewer than usual
    spare_url = ""  # a file to test the server with, if no other is known

    @property
    def stall_seconds(self) -> float:
        return float(settings.ATLAS_LEASE_SECONDS / 2)

    @abstractmethod
    def wait(self, seconds: float, server: Server) -> None:
        """The server takes no request for about this long. Wait for some of it, or raise."""

    @abstractmethod
    def queue(self, seconds: float) -> None:
        """Wait out the interval after another's request."""

    @abstractmethod
    def wait_for_file(self, seconds: float, reason: str) -> None:
        """The server is well, and fails this file."""

    @abstractmethod
    def gives_up_on(self, server: Server) -> bool:
        """The server cannot be reached."""

    @abstractmethod
    def note_data(self, size: int) -> None:
        """So many bytes came."""


class PersonPatience(Patience):
    """With no limit, the person is at a command line, and is told there why nothing happens."""

    def __init__(self, name: str, seconds: float = math.inf) -> None:
        self._name, self._seconds = name, seconds
        self._began, self._deadline = timezone.now(), time.monotonic() + seconds
        self._told = ""

    @property
    def stall_seconds(self) -> float:
        return min(super().stall_seconds, self._seconds)

    def wait(self, seconds: float, server: Server) -> None:
        if server.is_in_trouble:
            reason = f"{familiar_name(server)} does not serve it: {server.cause}"
            self._sleep(seconds, reason, "" if self.gives_up_on(server) else describe_wait(server))
        else:
            self._sleep(seconds, "other downloads use all the connections to its server")

    def queue(self, seconds: float) -> None:
        time.sleep(seconds)

    def wait_for_file(self, seconds: float, reason: str) -> None:
        self._sleep(seconds, reason)

    def gives_up_on(self, server: Server) -> bool:
        return not has_answered_lately(server, self._began)

    def note_data(self, size: int) -> None:
        self._deadline = time.monotonic() + self._seconds

    def _sleep(self, seconds: float, reason: str, notice: str = "") -> None:
        if time.monotonic() + seconds > self._deadline:
            raise OutOfPatienceError(f"{self._name} could not be downloaded now, since {reason}. Try again later.")
        notice = notice or f"Waiting for {self._name}: {reason}."
        if math.isinf(self._seconds) and notice != self._told:
            print(notice, file=sys.stderr, flush=True)
            self._told = notice
        time.sleep(seconds)


class JobPatience(Patience):
    def __init__(self, pause: Pause) -> None:
        self._pause = pause
        self._received = 0
        self._data_at = time.monotonic()
        self._has_waited = False  # since then
        # Seconds of waiting, less those of flow since. Or a trickle between stalls would keep the reader for ever.
        self._lost = 0.0

    def wait(self, seconds: float, server: Server) -> None:
        self._has_waited = True
        if not self._received or (server.is_in_trouble and self._has_waited_enough(server)):
            if self._received and server.trouble == Trouble.STALLED:
                cool_down(server, settings.ATLAS_LEASE_SECONDS)  # or the next download would take this reader at once
            reason = f"its server: {server.cause}" if server.is_in_trouble else "a free connection to its server"
            # Jobs come back in no fixed order, so that a file which always fails cannot take every try.
            raise MustWaitError(f"waiting for {reason}", server.cool_down_left + random.uniform(0, _SHUFFLE_SECONDS))
        self._pause(min(seconds, _BETWEEN_LOOKS * settings.ATLAS_LEASE_SECONDS))

    def _has_waited_enough(self, server: Server) -> bool:
        lease, silence = settings.ATLAS_LEASE_SECONDS, time.monotonic() - self._data_at
        may_give_way = self._received < _LITTLE_TO_LOSE_BYTES or self._lost + silence > _THROUGH_A_BLIP * lease
        return silence > _THROUGH_AN_OUTAGE * lease or (may_give_way and _other_work_waits(server))

    def queue(self, seconds: float) -> None:
        self._pause(seconds + random.uniform(0.005, 0.02))  # a person goes first, and jobs in no fixed order

    def wait_for_file(self, seconds: float, reason: str) -> None:
        raise MustWaitError(f"waiting, since {reason}", seconds)

    def gives_up_on(self, server: Server) -> bool:
        if server.answered_at:
            return False
        for model in DOWNLOADING_JOBS:  # each would take as long to find out
            model.objects.filter(located_on(server), state=State.QUEUED).fail("its server cannot be reached")
        forget_trouble(server.name)
        return True

    def note_data(self, size: int) -> None:
        gap = time.monotonic() - self._data_at
        self._lost = max(0, self._lost + (gap if self._has_waited else -gap))
        self._received, self._data_at, self._has_waited = self._received + size, self._data_at + gap, False


class RangesPatience(JobPatience):
    """For a job that reads a little of many files, and can do without some.

    Once a file is under suspicion it keeps its reader. To start over would mean judging that file again, for ever.
    """

    most_strikes = 2

    def __init__(self, pause: Pause, spare_url: str) -> None:
        super().__init__(pause)
        self.spare_url = spare_url
        self._has_suspected = False

    def wait(self, seconds: float, server: Server) -> None:
        if self._has_suspected:
            self._pause(min(seconds, _BETWEEN_LOOKS * settings.ATLAS_LEASE_SECONDS))
        else:
            super().wait(seconds, server)

    def wait_for_file(self, seconds: float, reason: str) -> None:
        self._has_suspected = True
        self._pause(seconds)


def _other_work_waits(server: Server) -> bool:
    held_up = located_on(server, *Server.in_trouble())
    return any(model.objects.due().exclude(held_up).exists() for model in DOWNLOADING_JOBS)
