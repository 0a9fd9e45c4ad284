"""Parses pages in a child process, where one that takes too much time or memory costs only itself."""

import pickle
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress

from ingest.reading.page import Page, Skip
from ingest.reading.records import Record

PAGE_CPU_SECONDS = 1.0
PAGE_MEMORY_BYTES = 256 * 2**20
OUT_OF_MEMORY_EXIT = 3

# What a page can do to the parser. Any other death came from outside and says nothing about the page.
_SKIP_BY_EXIT_CODE = {
    -signal.SIGPROF: Skip.TOO_SLOW,
    OUT_OF_MEMORY_EXIT: Skip.TOO_MUCH_MEMORY,
    -signal.SIGSEGV: Skip.UNREADABLE,
    -signal.SIGBUS: Skip.UNREADABLE,
    -signal.SIGABRT: Skip.UNREADABLE,
}


class ParserLostError(Exception):
    pass


class Sandbox:
    def __init__(self, detector: str, model_path: str = "") -> None:
        # -P keeps the working folder off the child's import path.
        self._command = [sys.executable, "-P", "-m", "ingest.reading.sandbox_child", detector, model_path]
        self._child: subprocess.Popen[bytes] | None = None

    def parse(self, responses: Sequence[Record]) -> list[Page | Skip]:
        outcomes: list[Page | Skip] = []
        while len(outcomes) < len(responses):
            child = self._running_child()
            assert child.stdin
            assert child.stdout
            try:
                pickle.dump(responses[len(outcomes) :], child.stdin)
                child.stdin.flush()
                while len(outcomes) < len(responses):
                    outcomes.append(pickle.load(child.stdout))
            except (EOFError, BrokenPipeError, pickle.UnpicklingError):
                # The child answers page by page, so the first one unanswered is what ended it.
                outcomes.append(self._cause_of_death(child))
        return outcomes

    def close(self) -> None:
        if self._child:
            with suppress(BrokenPipeError), self._child:
                self._child.kill()
            self._child = None

    def _running_child(self) -> subprocess.Popen[bytes]:
        if self._child is None or self._child.poll() is not None:
            self.close()
            self._child = subprocess.Popen(self._command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        return self._child

    def _cause_of_death(self, child: subprocess.Popen[bytes]) -> Skip:
        exit_code = child.wait()
        self.close()
        if exit_code not in _SKIP_BY_EXIT_CODE:
            raise ParserLostError(f"the page parser stopped with exit code {exit_code}")
        return _SKIP_BY_EXIT_CODE[exit_code]
