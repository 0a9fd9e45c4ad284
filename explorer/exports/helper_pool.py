"""A few processes for slow work that a request waits for, so that it takes no turns on the site's interpreter.

The pools of the standard library, loky and Pebble know no askers, and their busy workers outlive a site that is killed.
"""

import atexit
import os
import sys
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from functools import partial
from multiprocessing import Pipe
from subprocess import PIPE, Popen
from typing import Any, TypeVar

from studies.tables.checkpoints import POLL_SECONDS, current_asker
from studies.tables.reading import OverLimitError, took_too_long

Result = TypeVar("Result")
Task = Callable[[], Any]

_NICENESS = 10  # pages go first, and yet a machine that is busy reading archives leaves a helper its share
_GRACE_SECONDS = 5  # ending a task costs a new process, so a short one is left to finish


@dataclass(eq=False)
class _Order:
    key: str
    asker: str
    task: Task
    seconds: float
    outcome: Future[Any] = field(default_factory=Future)
    callers: int = 0  # who still wait for it
    began: float | None = None


class HelperPool:
    """An asker has one helper at a time. An order that all its callers have left is dropped if it has not begun.
    Otherwise it goes on, for a caller who comes back, unless another order needs its helper."""

    def __init__(
        self, work: str, size: int, most_orders: int, prepare: Task | None = None, niceness: int = _NICENESS
    ) -> None:
        """`work` is for messages, as in "drawing images". Each new process runs `prepare` first."""
        self._work, self._most_orders = work, most_orders
        self._orders: dict[str, _Order] = {}
        self._lock = threading.Lock()
        first_tasks: list[Task] = [partial(os.nice, niceness), *filter(None, [prepare])]
        self._idle = [_Helper(first_tasks) for _ in range(size)]  # a stack, so that a quiet site starts only one
        self._served: dict[str, float] = {}  # when each asker with an order last got a helper

    def run(self, key: str, asker: str, task: Callable[[], Result], seconds: float) -> Result:
        """Callers with the same `key` share one run. It may wait `seconds` for its turn, and then take as long."""
        deadline = time.monotonic() + seconds
        with self._lock:
            if key not in self._orders:
                self._check_room(asker)
            order = self._orders.setdefault(key, _Order(key, asker, task, seconds))
            order.callers += 1
            self._begin_next()
        try:
            while not wait([order.outcome], POLL_SECONDS).done:
                current_asker.get().checkpoint()
                if order.began is None and time.monotonic() > deadline:
                    raise self._busy()
        finally:
            with self._lock:
                order.callers -= 1
                if order.began is None and not order.callers:
                    self._forget(order)
                self._begin_next()
        result: Result = order.outcome.result()
        return result

    def _check_room(self, asker: str) -> None:
        askers = [order.asker for order in self._orders.values()]
        # Nobody gets more than half of the places, so one visitor cannot keep the others out.
        if len(askers) >= self._most_orders or askers.count(asker) >= self._most_orders / 2:
            raise self._busy()

    def _next(self) -> _Order | None:
        """Askers take turns."""
        busy = {order.asker for order in self._orders.values() if order.began is not None and order.callers}
        ready = [order for order in self._orders.values() if order.began is None and order.asker not in busy]
        return min(ready, key=lambda order: self._served.get(order.asker, 0), default=None)

    def _begin_next(self) -> None:
        while self._idle and (order := self._next()):
            order.began = self._served[order.asker] = time.monotonic()
            threading.Thread(target=self._fulfil, args=(order, self._idle.pop()), daemon=True).start()

    def _fulfil(self, order: _Order, helper: "_Helper") -> None:
        began = time.monotonic()

        def gives_way() -> bool:
            with self._lock:
                if order.callers or time.monotonic() - began < _GRACE_SECONDS or not self._next():
                    return False
                self._forget(order)  # at once, so that no caller joins it now
                return True

        try:
            conclude = partial(order.outcome.set_result, helper.run(order.task, order.seconds, gives_way))
        except Exception as error:
            conclude = partial(order.outcome.set_exception, error)
        with self._lock:
            self._forget(order)
            self._idle.append(helper)
            self._begin_next()
        conclude()

    def _forget(self, order: _Order) -> None:
        if self._orders.get(order.key) is order:
            del self._orders[order.key]
        if all(other.asker != order.asker for other in self._orders.values()):
            self._served.pop(order.asker, None)

    def _busy(self) -> OverLimitError:
        return OverLimitError(f"The site is busy {self._work}. Try again in a minute.")


class _Helper:
    """A process that starts when it is first needed, and again after it has ended."""

    def __init__(self, first_tasks: Sequence[Task]) -> None:
        self._first_tasks = first_tasks
        self._process: Popen[bytes] | None = None
        atexit.register(self._stop)

    def run(self, task: Task, seconds: float, gives_way: Callable[[], bool]) -> Any:
        if self._process is None or self._process.poll() is not None:
            self._start()
            for first in self._first_tasks:
                self._call(first, seconds, gives_way)
        return self._call(task, seconds, gives_way)

    def _call(self, task: Task, seconds: float, gives_way: Callable[[], bool]) -> Any:
        deadline = time.monotonic() + seconds
        try:
            self._pipe.send(task)
            while not self._pipe.poll(POLL_SECONDS):
                if time.monotonic() > deadline or gives_way():
                    self._stop()
                    raise took_too_long(seconds)
            answer = self._pipe.recv()
        except (EOFError, OSError):
            self._stop()
            raise OverLimitError("The process that was making this file ended. Try again in a minute.") from None
        if isinstance(answer, Exception):
            raise answer
        return answer

    def _start(self) -> None:
        self._stop()
        self._pipe, theirs = Pipe()
        # Never a fork: neither DuckDB nor vl-convert survives one.
        command = [sys.executable, "-P", "-m", "explorer.exports.helper_process", str(theirs.fileno())]
        with theirs:  # a group of its own, since Ctrl-C is for the site, which then ends its helpers
            self._process = Popen(command, stdin=PIPE, pass_fds=[theirs.fileno()], process_group=0)

    def _stop(self) -> None:
        if process := self._process:
            self._process = None
            with process:
                process.kill()
