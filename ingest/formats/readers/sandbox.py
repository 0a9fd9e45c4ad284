"""Parses pages in a child process, where one that takes too much time or memory costs only itself.

Records and answers pass through two temporary files. A pipe would wake the other process for every page, so the
pipes only say that a batch is ready and that it is done.
"""

import errno
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from tempfile import TemporaryFile
from typing import BinaryIO, Literal

import msgspec

from ingest.formats.archives.record import Record
from ingest.formats.page import Parsed, Skip

PAGE_MEMORY_BYTES = 256 * 2**20
OUT_OF_MEMORY_EXIT = 3
FULL_DISK_EXIT = 4

# What a page can do to the parser. Any other death came from outside and says nothing about the page.
_SKIP_BY_EXIT_CODE = {
    -signal.SIGPROF: Skip.TOO_SLOW,
    OUT_OF_MEMORY_EXIT: Skip.TOO_MUCH_MEMORY,
    -signal.SIGSEGV: Skip.UNREADABLE,
    -signal.SIGBUS: Skip.UNREADABLE,
    -signal.SIGABRT: Skip.UNREADABLE,
}
_decode_answer = msgspec.json.Decoder(Parsed | Skip).decode


class ParserLostError(Exception):
    pass


class Sandbox:
    def __init__(self, excerpt_lengths: Sequence[int]) -> None:
        self._excerpt_lengths = excerpt_lengths
        self._child: _Child | None = None

    def parse(self, responses: Sequence[Record]) -> Iterator[Parsed | Skip]:
        done = 0
        while done < len(responses):
            child = self._running_child()
            cause_of_death = child.work_on(responses[done:])
            for outcome in child.answers():
                done += 1
                yield outcome
            if cause_of_death and done < len(responses):
                done += 1  # it answers page by page, so the first one unanswered is what ended it
                yield cause_of_death

    def close(self) -> None:
        if self._child:
            self._child.close()
            self._child = None

    def _running_child(self) -> "_Child":
        if self._child is None or not self._child.is_alive():
            self.close()
            self._child = _Child(self._excerpt_lengths)
        return self._child


def from_start(descriptor: int, mode: Literal["rb", "wb"]) -> BinaryIO:
    """A new buffer for each use, since the two processes share the file's position."""
    os.lseek(descriptor, 0, os.SEEK_SET)
    return open(descriptor, mode, closefd=False)


class _Child:
    def __init__(self, excerpt_lengths: Sequence[int]) -> None:
        self._records, self._answers = TemporaryFile(), TemporaryFile()  # noqa: SIM115 - close() closes them
        files = (self._records.fileno(), self._answers.fileno())
        self._process = subprocess.Popen(
            # -P keeps the working folder off the child's import path.
            [sys.executable, "-P", "-m", "ingest.formats.readers.sandbox_child", *map(str, (*files, *excerpt_lengths))],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            pass_fds=files,
        )

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def work_on(self, responses: Sequence[Record]) -> Skip | None:
        """Wait until all are answered, or until one ends the process: then say why."""
        assert self._process.stdin
        assert self._process.stdout
        self._answers.truncate(0)
        with from_start(self._records.fileno(), "wb") as records:
            for record in responses:
                pickle.dump(tuple(record), records)
        with suppress(BrokenPipeError):
            self._process.stdin.write(b"%d\n" % len(responses))
        if self._process.stdout.read(1):
            return None
        if (exit_code := self._process.wait()) == FULL_DISK_EXIT:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        if exit_code not in _SKIP_BY_EXIT_CODE:
            raise ParserLostError(f"the page parser stopped with exit code {exit_code}")
        return _SKIP_BY_EXIT_CODE[exit_code]

    def answers(self) -> Iterator[Parsed | Skip]:
        with from_start(self._answers.fileno(), "rb") as lines:
            yield from map(_decode_answer, lines)

    def close(self) -> None:
        with self._process, self._records, self._answers:
            self._process.kill()
