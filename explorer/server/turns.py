"""Whose request is worked on. Each has a thread at once, and waits here, so that no address can crowd out another."""

import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import Enum, auto

from django.db import connection

from studies.tables.checkpoints import Asker, current_asker
from studies.tables.reading import OverLimitError

MOST_REQUESTS = 240  # at work and waiting
MOST_AT_WORK = 16
MOST_AT_WORK_FOR_ONE = 2

_HALF_LIFE_SECONDS = 10  # of the working time that counts against an address
_LEAD_SECONDS = 0.3  # an address that has had this much more of it than another gives way to that one
_PATIENCE_SECONDS = 1  # for so long at a stretch, since the other's work may be long
_PAUSES_PER_WORK = 19  # and it still works for a twentieth of the time
_LOOK_SECONDS = 1  # how often a waiting request looks whether its visitor is still there


class State(Enum):
    WAITING = auto()
    WORKING = auto()
    ASIDE = auto()  # it waits for a helper process
    TURNED_AWAY = auto()


class Turn(Asker):
    def __init__(self, turns: "Turns", address: str, has_left: Callable[[], bool]) -> None:
        self.address, self.state = address, State.WAITING
        self.decided, self.is_pausing = threading.Event(), False
        self._turns, self._has_left = turns, has_left
        self._patience: float = _PATIENCE_SECONDS
        self._resumed = turns.clock()

    def has_left(self) -> bool:
        return self._has_left()

    def checkpoint(self) -> None:
        if self.state is State.TURNED_AWAY:
            raise OverLimitError("Too many requests are waiting. Try again in a minute.")
        if self.state is State.WORKING:
            earned = _PAUSES_PER_WORK * (self._turns.clock() - self._resumed)
            self._patience = min(_PATIENCE_SECONDS, self._patience + earned)
            if self._patience > 0:
                self._patience -= self._turns.give_way(self, self._patience)
            self._resumed = self._turns.clock()
        super().checkpoint()

    def stand_aside(self) -> None:
        connection.close()
        self._turns.set_aside(self)


class Turns:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self.clock = clock
        self._changed = threading.Condition()
        self._turns: list[Turn] = []  # as they came
        self._used: defaultdict[str, float] = defaultdict(float)
        self._charged_at = self._faded_at = clock()

    @contextmanager
    def taking(self, address: str, has_left: Callable[[], bool]) -> Iterator[None]:
        turn = Turn(self, address, has_left)
        token = current_asker.set(turn)
        try:
            with self._changing():
                self._turns.append(turn)
            while not turn.decided.wait(_LOOK_SECONDS):
                turn.checkpoint()
            turn.checkpoint()
            yield
        finally:
            current_asker.reset(token)
            connection.close()  # so that the database sees one for each request at work, and not for each thread
            with self._changing():
                self._turns.remove(turn)

    def set_aside(self, turn: Turn) -> None:
        with self._changing():
            turn.state = State.ASIDE

    def give_way(self, turn: Turn, seconds: float) -> float:
        """Threads share one interpreter, so a light visitor is quick only while a heavy one pauses. Says how long."""

        def is_free() -> bool:
            self._charge()
            least = min(self._used[other.address] for other in self.those(State.WORKING))
            return self._used[turn.address] <= least + _LEAD_SECONDS

        with self._changed:
            self._charge()
            began, turn.is_pausing = self.clock(), True
            was_freed = self._changed.wait_for(is_free, seconds)
            turn.is_pausing = False
            return self.clock() - began if was_freed else seconds

    def those(self, *states: State) -> list[Turn]:
        with self._changed:
            return [turn for turn in self._turns if turn.state in states]

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with self._changed:
            self._charge()
            yield
            self._admit()
            self._make_room()
            self._changed.notify_all()

    def _charge(self) -> None:
        now = self.clock()
        running = [turn for turn in self.those(State.WORKING) if not turn.is_pausing]
        for turn in running:  # they share the time, or a busy site would make every visitor look heavy
            self._used[turn.address] += (now - self._charged_at) / len(running)
        self._charged_at = now
        if now - self._faded_at > 1:
            kept, self._faded_at = 0.5 ** ((now - self._faded_at) / _HALF_LIFE_SECONDS), now
            self._used = defaultdict(float, {one: used * kept for one, used in self._used.items() if used > 0.01})

    def _admit(self) -> None:
        """The address that has had the least goes first."""
        working = Counter(turn.address for turn in self.those(State.WORKING))
        for turn in sorted(self.those(State.WAITING), key=lambda turn: self._used[turn.address]):
            if working.total() < MOST_AT_WORK and working[turn.address] < MOST_AT_WORK_FOR_ONE:
                working[turn.address] += 1
                turn.state = State.WORKING
                turn.decided.set()

    def _make_room(self) -> None:
        """At the cost of the address that holds the most, so one may use all the room that nobody else needs."""
        held = self.those(State.WAITING, State.WORKING, State.ASIDE)
        if len(held) > MOST_REQUESTS:
            counts = Counter(turn.address for turn in held)
            last = max(reversed(self.those(State.WAITING, State.ASIDE)), key=lambda turn: counts[turn.address])
            last.state = State.TURNED_AWAY
            last.decided.set()


def stand_aside() -> None:
    """For a request that from now on only waits for a helper process: another gets its place."""
    if isinstance(turn := current_asker.get(), Turn):
        turn.stand_aside()
