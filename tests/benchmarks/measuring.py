"""CPU time, wall time and peak memory, of this process together with its children."""

import multiprocessing
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import psutil

_SAMPLING_SECONDS = 0.05


@dataclass
class Cost:
    cpu: float = 0.0
    wall: float = 0.0
    megabytes: float = 0.0


@contextmanager
def measured():
    """The cost of the block, filled in when it ends."""
    cost, ended = Cost(), threading.Event()
    watching_seconds = 0.0

    def watch_memory():
        nonlocal watching_seconds
        while not ended.wait(_SAMPLING_SECONDS):
            cost.megabytes = max(cost.megabytes, resident_megabytes())
        watching_seconds = time.thread_time()

    watcher = threading.Thread(target=watch_memory)
    cpu, wall = cpu_seconds(), time.perf_counter()
    watcher.start()
    try:
        yield cost
    finally:
        cost.wall = time.perf_counter() - wall
        ended.set()
        watcher.join()
        cost.cpu = cpu_seconds() - cpu - watching_seconds
        cost.megabytes = max(cost.megabytes, resident_megabytes())


def fresh_process():
    """So that no measurement inherits another's caches or memory."""
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))


def in_fresh_process(function, *arguments):
    with fresh_process() as process:
        return process.submit(function, *arguments).result()


def resident_megabytes():
    total = 0
    for process in (psutil.Process(), *psutil.Process().children()):
        with suppress(psutil.NoSuchProcess):
            total += process.memory_info().rss
    return total / 1e6


def cpu_seconds():
    own = psutil.Process()
    ended = own.cpu_times().children_user + own.cpu_times().children_system
    running = sum(child.cpu_times().user + child.cpu_times().system for child in own.children())
    return time.process_time() + ended + running
