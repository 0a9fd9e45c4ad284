"""A few processes for slow work that a request waits for, so that it takes no turns on the site's interpreter.

The standard library's pool cannot end a task that overruns, and one death breaks all of it.
"""

import atexit
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from multiprocessing import Pipe
from queue import Empty, LifoQueue
from typing import Any, NamedTuple, TypeVar

from studies.tables.reading import OverLimitError, took_too_long

Result = TypeVar("Result")


class _Order(NamedTuple):
    asker: str
    outcome: Future[Any]


class HelperPool:
    def __init__(self, work: str, size: int, most_orders: int, prepare: Callable[[], None] | None = None) -> None:
        """`work` is for messages, as in "drawing images". Each new process runs `prepare` first."""
        self._work, self._most_orders = work, most_orders
        self._orders: dict[str, _Order] = {}
        self._lock = threading.Lock()
        self._idle: LifoQueue[_Helper] = LifoQueue()  # so that a quiet site starts only one
        for _ in range(size):
            self._idle.put(_Helper(prepare))

    def run(self, key: str, asker: str, task: Callable[[], Result], seconds: float) -> Result:
        """Callers with the same `key` share one run. It may wait `seconds` for its turn, and then take as long."""
        mine = _Order(asker, Future())
        with self._lock:
            if key not in self._orders:
                self._check_room(asker)
            order = self._orders.setdefault(key, mine)
        if order is mine:
            try:
                with self._helper(seconds) as helper:
                    mine.outcome.set_result(helper.run(task, seconds))
            except Exception as error:
                mine.outcome.set_exception(error)
            finally:
                with self._lock:
                    del self._orders[key]
        result: Result = order.outcome.result()
        return result

    def _check_room(self, asker: str) -> None:
        askers = [order.asker for order in self._orders.values()]
        # Nobody gets more than half of the places, so one visitor cannot keep the others out.
        if len(askers) >= self._most_orders or askers.count(asker) >= self._most_orders / 2:
            raise self._busy()

    @contextmanager
    def _helper(self, seconds: float) -> Iterator["_Helper"]:
        try:
            helper = self._idle.get(timeout=seconds)
        except Empty:
            raise self._busy() from None
        try:
            yield helper
        finally:
            self._idle.put(helper)

    def _busy(self) -> OverLimitError:
        return OverLimitError(f"The site is busy {self._work}. Try again in a minute.")


class _Helper:
    """A process that starts when it is first needed, and again after it has ended."""

    def __init__(self, prepare: Callable[[], None] | None) -> None:
        self._prepare = prepare
        self._process: subprocess.Popen[bytes] | None = None
        atexit.register(self._stop)

    def run(self, task: Callable[[], Any], seconds: float) -> Any:
        if self._process is None or self._process.poll() is not None:
            self._start()
            if self._prepare:
                self._call(self._prepare, seconds)
        return self._call(task, seconds)

    def _call(self, task: Callable[[], Any], seconds: float) -> Any:
        try:
            self._pipe.send(task)
            if not self._pipe.poll(seconds):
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
        with theirs:
            # Never a fork: neither DuckDB nor vl-convert survives one.
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "explorer.exports.helper_process", str(theirs.fileno())],
                stdin=subprocess.PIPE,
                pass_fds=[theirs.fileno()],
                process_group=0,  # Ctrl-C is for the site, which then ends its helpers
            )

    def _stop(self) -> None:
        if process := self._process:
            self._process = None
            with process:
                process.kill()
