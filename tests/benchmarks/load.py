"""Fifty visitors at once, against a real `start` on loopback: readers, stalled downloads and new images."""

import random
import socket
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count

import numpy as np
import psutil
import requests

from tests.benchmarks import jobs, report
from tests.benchmarks.measuring import in_fresh_process
from tests.benchmarks.reading import read_to_page_tables
from tests.benchmarks.synthetic_crawl import SyntheticCrawl
from tests.support.installation import Installation
from tests.support.waiting import free_port, wait_until

# Files of 47,000 pages, and seconds of load. Any longer, and the site would drop the stalled readers.
_FULL, _REDUCED = (22, 120), (1, 45)
_READERS, _ARTISTS = 30, 6
_PAUSE_SECONDS = 10  # on average, between one visitor's requests
_IDLE_ROUNDS = 10
_PAGES = ["", "languages/", "languages/en/", "graph/", "scripts/", "scripts/libraries/", "scripts/trust/"]
_DOWNLOADS = [
    *["links.csv"] * 4,
    *["pages.csv"] * 4,
    "links.csv?sort=-pages",
    "links.csv?sort=target",
    "pages.csv?sort=-url",
    "hosts.csv?sort=-pages",
    "dataset.zip",
    "graph.graphml",
]
_IMAGES = ["chord.png", "chord.pdf", "chord.svg"]
_QUERY_MB, _PROCESS_MB, _CACHE_MB = 4096, 300, 10240  # as docs/operations.md states them for the default settings


def run(bench):
    files, seconds = _FULL if bench.full else _REDUCED
    crawl = SyntheticCrawl(read_to_page_tables(bench, bench.warcs)[0])
    tables = [bench.folder / f"load-{number:03}.parquet" for number in range(files)]
    for number, table in enumerate(tables):
        crawl.write_shard(number, table)
    _, facts = in_fresh_process(jobs.build_index, "load", tables)
    in_fresh_process(_forgo_demo)
    visitors = _READERS + _ARTISTS + len(_DOWNLOADS)
    report.heading(f"Load: {visitors} visitors for {seconds} s, on {facts['pages']:,} pages")
    measure(bench.folder / "home", seconds)


def measure(home, seconds):
    # Behind a proxy, so that each visitor has an address and limits of their own.
    with Installation(home, ATLAS_PUBLIC_URL="http://localhost", ATLAS_READERS=2) as atlas:
        port = free_port()
        server = atlas.spawn("start", "--port", port)
        wait_until(lambda: "Crawl Atlas is at" in server.output)
        crowd = _Crowd(port)
        wait_until(lambda: crowd.get("/healthz").json()["workers"] == 4 and crowd.get("/vega.js").ok)
        # The first round fills the site's caches.
        idle = [crowd.timed(page) for _ in range(1 + _IDLE_ROUNDS) for page in _PAGES][len(_PAGES) :]

        with ThreadPoolExecutor(_READERS + _ARTISTS + len(_DOWNLOADS)) as threads:
            try:
                downloads = [threads.submit(crowd.stall, path) for path in _DOWNLOADS]
                readers = [threads.submit(crowd.read, number) for number in range(_READERS)]
                artists = [threads.submit(crowd.draw, number) for number in range(_READERS, _READERS + _ARTISTS)]
                peaks = _watch(psutil.Process(server.process.pid), home, seconds)
            finally:
                crowd.leaving.set()
    pages, images = ([visit for one in group for visit in one.result()] for group in (readers, artists))

    loaded, usual = (1000 * np.percentile([took for took, _ in visits], 95) for visits in (pages, idle))
    report.at_most(
        f"95th percentile of {len(pages)} pages, ms", f"{loaded:,.0f} against {usual:,.0f} idle", loaded / usual, 3
    )
    report.at_most("Pages that were refused", "", sum(status != 200 for _, status in pages + idle), 0, "")
    slow = np.percentile([took for took, _ in images], 95)
    report.note("Images", f"{_tally(status for _, status in images)}; 95th percentile {slow:,.1f} s")
    report.note("Stalled downloads", _tally(download.result() for download in downloads))
    report.at_most("Peak memory of the site", "", peaks["site"], _QUERY_MB / 2 + _PROCESS_MB, " MB")
    report.at_most("Peak memory of its four helpers", "", peaks["helpers"], _QUERY_MB / 2 + 4 * _PROCESS_MB, " MB")
    report.at_most("Peak disk for downloads", "", peaks["exports"], _CACHE_MB, " MB")
    report.note("Peak spill", f"{peaks['spill']:,.0f} MB")


class _Crowd:
    def __init__(self, port):
        self._port = port
        self._addresses = (f"192.0.2.{number}" for number in count(1))
        self._lock = threading.Lock()
        self._unseen = count(1)
        self.leaving = threading.Event()

    def get(self, path, address="192.0.2.255"):
        return requests.get(f"http://127.0.0.1:{self._port}{path}", headers={"X-Forwarded-For": address}, timeout=150)

    def timed(self, path, address="192.0.2.255"):
        start = time.perf_counter()
        status = self.get(f"/d/load/{path}", address).status_code
        return time.perf_counter() - start, status

    def read(self, seed):
        return self._visit(seed, lambda chance: chance.choice(_PAGES))

    def draw(self, seed):
        """Each image has a filter that nobody asked for before, so none comes from a cache."""
        return self._visit(seed, lambda chance: f"{chance.choice(_IMAGES)}?min_count={next(self._unseen)}")

    def stall(self, path):
        """Asks for a file and reads nothing until the end. Then it looks at the status."""
        with socket.create_connection(("127.0.0.1", self._port)) as connection:
            headers = f"Host: localhost\r\nX-Forwarded-For: {self._new_address()}\r\n"
            connection.sendall(f"GET /d/load/{path} HTTP/1.1\r\n{headers}\r\n".encode())
            self.leaving.wait()
            try:
                return int(connection.recv(12, socket.MSG_DONTWAIT)[9:])
            except BlockingIOError:
                return "still being made"

    def _visit(self, seed, choose):
        chance, address, visits = random.Random(seed), self._new_address(), []
        while not self.leaving.wait(chance.expovariate(1 / _PAUSE_SECONDS)):
            visits.append(self.timed(choose(chance), address))
        return visits

    def _new_address(self):
        with self._lock:
            return next(self._addresses)


def _watch(site, home, seconds):
    """The peaks, in megabytes."""
    peaks, end = Counter(), time.monotonic() + seconds
    while time.monotonic() < end:
        with suppress(psutil.NoSuchProcess, FileNotFoundError):
            helpers = [child for child in site.children() if "helper_process" in " ".join(child.cmdline())]
            sizes = {
                "site": site.memory_info().rss,
                "helpers": sum(helper.memory_info().rss for helper in helpers),
                "exports": sum(file.stat().st_size for file in home.glob("exports/*")),
                "spill": sum(file.stat().st_size for file in home.glob("spill-*/*")),
            }
            peaks |= Counter({name: size / 2**20 for name, size in sizes.items()})  # keeps the larger of each
        time.sleep(0.25)
    return peaks


def _forgo_demo():
    """As if it had been deleted, so that no worker is busy."""
    jobs.start_django()
    from studies.models import BuildCounter

    BuildCounter.objects.get_or_create(pk="demo")


def _tally(statuses):
    return ", ".join(f"{number} × {status}" for status, number in Counter(statuses).most_common())
