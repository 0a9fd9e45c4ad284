"""The process behind `Sandbox`. A line on standard input says how many records wait, and a byte in reply ends them."""

import errno
import gc
import logging
import os
import pickle
import resource
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

import msgspec

from ingest.formats.archives.record import Record
from ingest.formats.language.excerpts import excerpts
from ingest.formats.page import PAGE_CPU_SECONDS, Parsed, Skip
from ingest.formats.readers.responses import read_capture
from ingest.formats.readers.sandbox import FULL_DISK_EXIT, OUT_OF_MEMORY_EXIT, PAGE_MEMORY_BYTES, from_start

# Once glibc has freed so large a block, it stops handing memory back to the system after each page.
_KEPT_BYTES = 2**23


def serve(records_file: int, answers_file: int, *excerpt_lengths: int) -> None:
    logging.disable()  # warcio warns about each badly encoded body
    gc.disable()  # parsing makes no cycles
    bytes(_KEPT_BYTES)
    _cap_memory()
    for count in map(int, sys.stdin):
        with from_start(records_file, "rb") as records, from_start(answers_file, "wb") as answers:
            for _ in range(count):
                answers.write(_answer_within_limits(Record(*pickle.load(records)), excerpt_lengths))
                answers.flush()
        print(flush=True)


def _cap_memory() -> None:
    if sys.platform == "linux":  # macOS does not enforce this limit
        in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        _, hard_limit = resource.getrlimit(resource.RLIMIT_AS)
        resource.setrlimit(resource.RLIMIT_AS, (in_use + PAGE_MEMORY_BYTES, hard_limit))


def _answer_within_limits(record: Record, excerpt_lengths: Sequence[int]) -> bytes:
    # SIGPROF has no handler on purpose: its default action ends the process even inside C code.
    signal.setitimer(signal.ITIMER_PROF, PAGE_CPU_SECONDS)
    try:
        if isinstance(outcome := read_capture(record), Skip):
            return _line(outcome)
        page, text = outcome
        return _line(Parsed(page, excerpts(text, excerpt_lengths)))
    except MemoryError:
        os._exit(OUT_OF_MEMORY_EXIT)
    except KeyboardInterrupt:
        raise
    except BaseException:  # a panic in a library in Rust is no Exception
        return _line(Skip.UNREADABLE)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def _line(answer: Parsed | Skip) -> bytes:
    return msgspec.json.encode(answer) + b"\n"


if __name__ == "__main__":
    try:
        serve(*map(int, sys.argv[1:]))
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        sys.exit(FULL_DISK_EXIT)
