"""The process behind `Sandbox`: batches of records on standard input, one outcome each on standard output."""

import logging
import os
import pickle
import resource
import signal
import sys
from contextlib import suppress
from pathlib import Path

from selectolax.lexbor import SelectolaxError

from ingest.reading.detectors import Detector, load_detector
from ingest.reading.page import Page, Skip
from ingest.reading.records import Record
from ingest.reading.responses import read_response
from ingest.reading.sandbox import OUT_OF_MEMORY_EXIT, PAGE_CPU_SECONDS, PAGE_MEMORY_BYTES


def serve(detector: str, model_path: str) -> None:
    logging.disable()  # warcio warns about each badly encoded body
    detect = load_detector(detector, model_path)
    _cap_memory()
    with suppress(EOFError):
        while True:
            for record in pickle.load(sys.stdin.buffer):
                sys.stdout.buffer.write(pickle.dumps(_read_within_limits(record, detect)))
                sys.stdout.buffer.flush()


def _cap_memory() -> None:
    if sys.platform == "linux":  # macOS does not enforce this limit
        in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        _, hard_limit = resource.getrlimit(resource.RLIMIT_AS)
        resource.setrlimit(resource.RLIMIT_AS, (in_use + PAGE_MEMORY_BYTES, hard_limit))


def _read_within_limits(record: Record, detect: Detector) -> Page | Skip:
    # SIGPROF has no handler on purpose: its default action ends the process even inside C code.
    signal.setitimer(signal.ITIMER_PROF, PAGE_CPU_SECONDS)
    try:
        return read_response(record, detect)
    except (MemoryError, SelectolaxError):  # lexbor accepts any HTML, and fails only to allocate
        os._exit(OUT_OF_MEMORY_EXIT)
    except Exception:
        return Skip.UNREADABLE
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


if __name__ == "__main__":
    serve(*sys.argv[1:])
