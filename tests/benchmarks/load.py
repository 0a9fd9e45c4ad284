"""Readers among visitors who do not play along, against a real `start` on loopback that has a thousand datasets."""

import random
import socket
import threading
import time
from collections import Counter, deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from functools import partial
from itertools import count
from urllib.parse import urljoin

import numpy as np
import psutil
import requests

from tests.benchmarks import jobs, report
from tests.benchmarks.measuring import in_fresh_process
from tests.benchmarks.reading import read_to_page_tables
from tests.benchmarks.synthetic_crawl import SyntheticCrawl
from tests.support.crawling import links_in
from tests.support.installation import Installation
from tests.support.waiting import free_port, wait_until

# Files of 47,000 pages, and seconds of load. Any longer, and the site would drop the stalled readers.
_FULL, _REDUCED = (22, 120), (1, 45)
_READERS, _ARTISTS = 30, 6
_PAUSE_SECONDS = 10  # on average, between one visitor's requests
_IDLE_ROUNDS = 10
_PAGES = ["/", "", "languages/", "languages/en/", "graph/", "scripts/", "scripts/libraries/", "scripts/trust/"]
_FEW_DATASETS, _MORE_DATASETS = 5, 1000
_LISTS = ["/", "/datasets/", "/d/copy-0000/compare/"]
_COMPARISONS, _COMPARED = 60, 12
_CRAWLER_CONNECTIONS = 8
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
    real_tables = read_to_page_tables(bench, bench.warcs)[0]
    crawl = SyntheticCrawl(real_tables)
    tables = [bench.folder / f"load-{number:03}.parquet" for number in range(files)]
    for number, table in enumerate(tables):
        crawl.write_shard(number, table)
    _, facts = in_fresh_process(jobs.build_index, "load", tables)
    in_fresh_process(jobs.build_index, "real", real_tables)
    in_fresh_process(_forgo_demo)
    visitors = _READERS + _ARTISTS + len(_DOWNLOADS) + 2
    report.heading(f"Load: {visitors} visitors for {seconds} s, on {facts['pages']:,} pages")
    measure(bench.folder / "home", seconds)


def measure(home, seconds):
    # Behind a proxy, so that each visitor has an address and limits of their own.
    with Installation(home, ATLAS_PUBLIC_URL="http://localhost", ATLAS_READERS=2) as atlas:
        port = free_port()
        server = atlas.spawn("start", "--port", port)
        wait_until(lambda: "Crawl Atlas is at" in server.output)
        crowd, site = _Crowd(port, seconds), psutil.Process(server.process.pid)
        wait_until(lambda: crowd.get("/healthz").json()["workers"] == 4 and crowd.get("/vega.js").ok)
        _compare_lists(crowd, site)
        report.note(f"CPU for {_COMPARISONS} abandoned comparisons", f"{_abandoned_seconds(crowd, site):,.1f} s")
        # The first round fills the site's caches.
        idle = [crowd.timed(page) for _ in range(1 + _IDLE_ROUNDS) for page in _PAGES][len(_PAGES) :]

        with ThreadPoolExecutor(_READERS + _ARTISTS + len(_DOWNLOADS) + _CRAWLER_CONNECTIONS + 2) as threads:
            try:
                downloads = [threads.submit(crowd.stall, path) for path in _DOWNLOADS]
                readers = [threads.submit(crowd.read, number) for number in range(_READERS)]
                artists = [threads.submit(crowd.draw, number) for number in range(_READERS, _READERS + _ARTISTS)]
                crawlers = [threads.submit(crowd.crawl) for _ in range(_CRAWLER_CONNECTIONS)]
                rounds, probes = threads.submit(crowd.keep_hanging_up), threads.submit(crowd.probe)
                ours, all_of_it = _tree_seconds(), _busy_seconds()
                peaks = _watch(site, home, seconds)
                foreign = _busy_seconds() - all_of_it - (_tree_seconds() - ours)
            finally:
                crowd.leaving.set()
    pages, images, crawled = (
        [one for task in group for one in task.result()] for group in (readers, artists, crawlers)
    )

    loaded, usual = (1000 * np.percentile([took for took, _ in visits], 95) for visits in (pages, idle))
    report.at_most(
        f"95th percentile of {len(pages)} pages, ms", f"{loaded:,.0f} against {usual:,.0f} idle", loaded / usual, 3
    )
    report.note("Other programs' share of the machine", f"{max(0, foreign) / seconds / psutil.cpu_count():.0%}")
    report.at_most("Pages that were refused", "", sum(status != 200 for _, status in pages + idle), 0, "")
    slowest, answers = max(took for took, _ in probes.result()), _tally(status for _, status in probes.result())
    report.at_most("The slowest answer of /healthz", answers, slowest, 1, " s")
    report.note("The crawler's pages", _tally(crawled))
    report.note("Abandoned comparisons", f"{rounds.result()} × {_COMPARISONS}")
    slow = np.percentile([took for took, _ in images], 95)
    report.note("Images", f"{_tally(status for _, status in images)}; 95th percentile {slow:,.1f} s")
    report.note("Stalled downloads", _tally(download.result() for download in downloads))
    report.at_most("Peak memory of the site", "", peaks["site"], _QUERY_MB / 2 + 2 * _PROCESS_MB, " MB")
    report.at_most("Peak memory of its four helpers", "", peaks["helpers"], _QUERY_MB / 2 + 4 * _PROCESS_MB, " MB")
    report.at_most("Peak disk for downloads", "", peaks["exports"], _CACHE_MB, " MB")
    report.note("Peak spill", f"{peaks['spill']:,.0f} MB")


def _compare_lists(crowd, site):
    """What the pages that list datasets cost, and the sweep, before and after there are many."""

    def cost_of(path):
        crowd.get(path).raise_for_status()
        return _cpu_seconds(site, lambda: [crowd.get(path) for _ in range(20)]) / 20

    def costs():
        pages = {path: cost_of(path) for path in _LISTS}
        return pages | {"an idle second": _cpu_seconds(site, partial(time.sleep, 5)) / 5}

    few = _FEW_DATASETS - 2  # beside "load" and "real"
    in_fresh_process(_add_copies, range(few))
    before = costs()
    in_fresh_process(_add_copies, range(few, few + _MORE_DATASETS))
    for what, cost in costs().items():
        sizes = (
            f"with {_FEW_DATASETS + _MORE_DATASETS:,} datasets, against {1000 * before[what]:,.0f} with {_FEW_DATASETS}"
        )
        report.note(f"CPU ms for {what}", f"{1000 * cost:,.0f} {sizes}")


def _abandoned_seconds(crowd, site):
    def hang_up_and_wait():
        crowd.hang_up(after=0.5)
        wait_until(lambda: site.cpu_percent(0.5) < 20)

    return _cpu_seconds(site, hang_up_and_wait)


def _cpu_seconds(process, action):
    before = sum(process.cpu_times()[:2])
    action()
    return sum(process.cpu_times()[:2]) - before


def _tree_seconds():
    """Of this process and all that it started."""
    total = 0
    for process in (psutil.Process(), *psutil.Process().children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


def _busy_seconds():
    times = psutil.cpu_times()
    return times.user + times.nice + times.system


class _Crowd:
    def __init__(self, port, seconds):
        self._port, self._seconds = port, seconds
        self._chance = random.Random(0)
        self._unfollowed, self._found = deque(["/", "/datasets/", "/d/load/"]), set()
        self._addresses = (f"192.0.2.{number}" for number in count(1))
        self._lock = threading.Lock()
        self._unseen = count(1)
        self.leaving = threading.Event()

    def get(self, path, address="192.0.2.255"):
        return requests.get(f"http://127.0.0.1:{self._port}{path}", headers={"X-Forwarded-For": address}, timeout=150)

    def timed(self, path, address="192.0.2.255"):
        start = time.perf_counter()
        status = self.get(urljoin("/d/load/", path), address).status_code
        return time.perf_counter() - start, status

    def read(self, seed):
        return self._visit(seed, lambda chance: chance.choice(_PAGES))

    def draw(self, seed):
        """Each image has a filter that nobody asked for before, so none comes from a cache."""
        return self._visit(seed, lambda chance: f"{chance.choice(_IMAGES)}?min_count={next(self._unseen)}")

    def stall(self, path):
        """Asks for a file and reads nothing until the end. Then it looks at the status."""
        with self._ask(f"/d/load/{path}", self._new_address()) as connection:
            self.leaving.wait()
            try:
                return int(connection.recv(12, socket.MSG_DONTWAIT)[9:])
            except BlockingIOError:
                return "still being made"

    def hang_up(self, after):
        """Each comparison is of other datasets, so none comes from a cache."""
        with ExitStack() as connections:
            for _ in range(_COMPARISONS):
                others = ",".join(map(_copy_name, self._chance.sample(range(_MORE_DATASETS), _COMPARED - 1)))
                connections.enter_context(self._ask(f"/d/load/compare/?with={others}", "192.0.2.254"))
            self.leaving.wait(after)

    def keep_hanging_up(self):
        """Every five seconds, so that some are always at work."""
        rounds = 0
        while rounds <= self._seconds / 5 and not self.leaving.is_set():
            self.hang_up(after=5)
            rounds += 1
        return rounds

    def crawl(self):
        """Follows every link with no pause and no look at robots.txt. Of a file, it reads only the headers."""
        statuses, headers = [], {"X-Forwarded-For": "192.0.2.253"}
        while len(statuses) < 100 * self._seconds and not self.leaving.wait(0 if self._unfollowed else 0.1):
            with suppress(IndexError, requests.Timeout):
                url = f"http://127.0.0.1:{self._port}{self._unfollowed.popleft()}"
                with requests.get(url, headers=headers, timeout=10, stream=True) as answer:
                    statuses.append(answer.status_code)
                    is_page = answer.headers["Content-Type"].startswith("text/html")
                    links = set(links_in(answer.url, answer.text)) if is_page else set()
                with self._lock:
                    self._unfollowed += sorted(links - self._found)
                    self._found |= links
        return statuses

    def probe(self):
        return [self.timed("/healthz") for _ in range(2 * self._seconds) if not self.leaving.wait(0.5)]

    def _ask(self, path, address):
        connection = socket.create_connection(("127.0.0.1", self._port))
        connection.sendall(f"GET {path} HTTP/1.1\r\nHost: localhost\r\nX-Forwarded-For: {address}\r\n\r\n".encode())
        return connection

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


def _add_copies(numbers):
    jobs.start_django()
    from tests.support.many_datasets import copies_of

    copies_of("real", map(_copy_name, numbers), own_files=True)


def _copy_name(number):
    return f"copy-{number:04}"


def _forgo_demo():
    """As if it had been deleted, so that no worker is busy."""
    jobs.start_django()
    from studies.models import BuildCounter

    BuildCounter.objects.get_or_create(pk="demo")


def _tally(statuses):
    return ", ".join(f"{number} × {status}" for status, number in Counter(statuses).most_common())
