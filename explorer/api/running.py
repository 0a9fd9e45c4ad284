"""How each call of a script is answered: on a thread of its own, with no limits, and with a sentence if it fails."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from explorer.api.set_up import set_up
from ingest.errors import InputError
from studies.tables.checkpoints import Asker, current_asker

T = TypeVar("T")


class Error(InputError):
    """What was asked for cannot be given. The message says why."""

    __module__ = "crawl_atlas"  # as a traceback names it


class _Caller(Asker):
    is_limited = False

    def __init__(self) -> None:
        self.left = threading.Event()

    def has_left(self) -> bool:
        return self.left.is_set()


def run(work: Callable[[], T]) -> T:
    """Django refuses to reach its database from a thread that runs an event loop, as a notebook's does."""
    caller, thread = _Caller(), ThreadPoolExecutor(1, "crawl-atlas")
    try:
        answer = thread.submit(_answer, work, caller).result()
    finally:
        caller.left.set()  # after Ctrl-C, this ends its query
        thread.shutdown(wait=False)
    if isinstance(answer, Error):
        raise answer  # from here, so that its traceback is short
    return answer


def _answer(work: Callable[[], T], caller: _Caller) -> T | Error:
    from django.db import connections  # here, so that `import crawl_atlas` is quick

    from explorer.failures import describe_failure

    current_asker.set(caller)
    try:
        set_up()
        try:
            return work()
        finally:
            connections.close_all()  # this thread's
    except Exception as error:
        if sentence := describe_failure(error):
            return Error(sentence)
        raise
