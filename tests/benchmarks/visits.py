"""What a visitor waits for, in wall time: pages and charts, and the library search."""

import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from statistics import median
from urllib.parse import urlencode, urljoin

import numpy as np

from tests.benchmarks import report
from tests.benchmarks.jobs import start_django

_ROUNDS = 3
_MANAGE = Path(__file__).parents[2] / "manage.py"
_PAGES = [
    "",
    "languages/",
    "languages/en/",
    "languages/en/en/",
    "graph/",
    "graph/{study}/",
    "graph/{study}/networks/",
    "scripts/",
    "scripts/libraries/",
    "scripts/files/",
    "scripts/trust/",
]
# These count their answer when they are asked.
_LOOK_UPS = [
    "/",
    "/search/?q=Polish",
    "/search/?q={domain}",
    "/search/?q=.ru",
    "domains/{domain}/",
    "scripts/library/?library=jQuery",
    "scripts/libraries/?having=jQuery",
    "scripts/libraries/?lacking=jQuery",
    "scripts/libraries/?having=jQuery&language=en",
    "scripts/files/?having=jquery.min.js",
    "scripts/files/?lacking=jquery.min.js",
    "scripts/files/?having=jquery.min.js,bootstrap.min.js",
    "scripts/files/?having={rare_file}",
    "scripts/files/?having=jquery.min.js&language=de",
    "scripts/files/?having=jquery.min.js&suffix=com",
    "scripts/?language=de",
    "scripts/?language=en&suffix=com",
    "scripts/?suffix=co.uk",
    "scripts/trust/?language=en",
    "scripts/trust/?host=googleapis.com",
    "scripts/sites/",
    "scripts/sites/?library=jQuery&version=1.12.4",
    "top-script-files/?language=de",
    "groups/sites/?by=language&group=en&category=tracking",
    "groups/sites/{site}/",
]
# One of each study, to be had through every interface.
_TABLES = {
    "language-pairs": {"source": "pl"},
    "shared-sites": {"focus": "fr"},
    "libraries": {"language": "ru"},
    "library-search": {"having": "Swiper"},
    "third-parties": {"what": "font"},
    "groups": {"by": "suffix", "owner": "Meta"},
    "scaling": {},
    "domains": {"q": "77"},
}
_GROUPS = ["groups/", "groups/?by=suffix&owner=Google", "groups/?by=type&library=jQuery&host=googleapis.com"]
_MOVES = ["compare/moves/?other={other}", "compare/moves/sites/?other={other}&library=jQuery&move=kept"]
_SEARCHES = [
    ["jQuery"],
    ["jQuery", "WordPress"],  # the two most used
    ["jQuery", "jQuery UI", "Google Analytics"],
    ["Lightbox", "Modernizr"],  # scattered over all the sets
]

_LIBRARIES_OF_EACH_PAGE = """
    WITH flags AS (SELECT list({name: name, flag: flag}) AS flags FROM common_names WHERE kind = 'library'),
    sets AS (
        SELECT pages, [one.name FOR one IN flags IF common & one.flag <> 0]
            || [name FOR name IN string_split(rare, chr(10)) IF name <> ''] AS libraries
        FROM name_sets, flags WHERE kind = 'library'
    )
    SELECT libraries FROM sets, range(pages)
"""
_SCAN = """
    WITH matching AS MATERIALIZED (SELECT libraries FROM read_parquet($pages) WHERE list_has_all(libraries, $searched))
    SELECT library, count(*) FROM (SELECT unnest(libraries) AS library FROM matching) GROUP BY library
"""


class RefusedError(Exception):
    """The site gave no page, as when a query passes its time limit."""


def compare_latency(large, small):
    start_django()
    from studies.registry import CHARTS
    from studies.versions.access import open_build

    report.heading(f"Site: milliseconds, uncached, {large} against {small}")
    build = open_build(small, sees_private=True)
    of_one = (name for name, chart in CHARTS.items() if {"other", "with"}.isdisjoint(chart.takes))
    charts = [name for name in of_one if CHARTS[name].table.is_in(build)]
    searched = [name for name in charts if CHARTS[name].table.name.endswith("-search")]
    routes = _PAGES + [f"{name}{ending}" for name in charts if name not in searched for ending in ("/", ".svg")]
    ours, baseline = (_latencies(name, routes) for name in (large, small))
    slow, usual = (np.percentile(list(times.values()), 95) for times in (ours, baseline))
    label = f"95th percentile of {len(routes)} pages and charts"
    report.at_most(label, _both(slow, usual), slow / usual, 3)

    for route in sorted(routes, key=lambda route: -median(ours[route]))[:5]:
        report.note(f"/{route}", _both(median(ours[route]), median(baseline[route])))
    for route in _LOOK_UPS:
        try:
            slow, usual = (median(_latencies(name, [route])[route]) for name in (large, small))
            report.at_most(f"/{route.lstrip('/')}", _both(slow, usual), slow, 1, " s")
        except RefusedError as error:
            report.note(f"/{route}", str(error))


def time_interfaces(name):
    """The command's time includes its start. A script pays that once."""
    start_django()
    from django.core.cache import cache

    import crawl_atlas

    def in_python(table, values):
        cache.clear()
        dataset.table(table, **values)

    report.heading(f"Interfaces to {name}: milliseconds, uncached, for the page, the CSV, the command and Python")
    dataset = crawl_atlas.open(name)
    for table, values in _TABLES.items():
        routes = [f"tables/{table}/?{urlencode(values)}", f"{table}.csv?{urlencode(values)}"]
        command = [sys.executable, _MANAGE, "export", name, table, *(f"{key}={one}" for key, one in values.items())]
        times = [
            *(times[0] for times in _latencies(name, routes).values()),  # a second download is from the cache
            median(_timings(partial(subprocess.run, command, check=True, stdout=subprocess.DEVNULL))),
            median(_timings(partial(in_python, table, values))),
        ]
        report.note(table, ", ".join(f"{1000 * one:,.0f}" for one in times))


def time_groups_and_moves(name, other):
    start_django()
    report.heading(f"Groups of {name}, and its moves beside {other}: wall time, uncached")
    for route, times in _latencies(name, _GROUPS).items():
        report.at_most(f"/{route}", "", median(times), 0.5, " s")
    for route, times in _latencies(name, [one.format(other=other) for one in _MOVES]).items():
        report.note(f"/{route.partition('?')[0]}", f"{median(times):.2f} s")


def compare_search(name, folder):
    start_django()
    from django.core.cache import cache

    from ingest.recipes import connections
    from studies.scripts.tables.cooccurrence import LIBRARY_SEARCH
    from studies.tables.selection import Selection
    from studies.versions.access import open_build

    report.heading("Library search with companions: milliseconds, against a scan of each page's libraries")
    build, pages = open_build(name, sees_private=True), str(folder / "page-libraries.parquet")
    connection = connections.connect(4096, folder / "spill")
    build.products.define(connection, build.products.queries)
    connection.execute(f"COPY ({_LIBRARIES_OF_EACH_PAGE}) TO {connections.literal(pages)}")

    def search(libraries):
        cache.clear()
        rows = Selection(LIBRARY_SEARCH, build, {"having": ",".join(libraries)}).rows()
        return {row["library"]: row["pages"] for row in rows}

    def scan(libraries):
        counts = connection.execute(_SCAN, {"pages": pages, "searched": libraries}).fetchall()
        return {library: count for library, count in counts if library not in libraries}

    for libraries in _SEARCHES:
        assert search(libraries) == scan(libraries)
        ours, baseline = (median(_timings(partial(answer, libraries))) for answer in (search, scan))
        report.at_most(", ".join(libraries), _both(ours, baseline), ours, 0.5, " s")


def _latencies(name, routes):
    from django.core.cache import cache
    from django.test import Client

    from studies.graph.tables import DOMAINS
    from studies.scripts.tables.counts import SCRIPT_FILES
    from studies.tables.selection import Selection
    from studies.versions.access import open_build

    build, client = open_build(name, sees_private=True), Client(headers={"host": "localhost"})
    subjects = {
        "study": build.row.runs.last().pk,
        "domain": Selection(DOMAINS, build, {}).rows(1)[0]["domain"],
        "site": Selection(DOMAINS, build, {}).rows(1, offset=10, sort="-pages")[0]["domain"],
        "rare_file": Selection(SCRIPT_FILES.table, build, {}).rows(1, offset=500)[0]["file"],
    }

    def visit(route):
        cache.clear()
        response = client.get(urljoin(f"/d/{name}/", route.format(**subjects)), follow=True)
        if response.status_code != 200:
            raise RefusedError(f"status {response.status_code} from {name} for /{route}")

    for route in ("", "chord.svg"):  # a server imports its views and starts its renderer once
        visit(route)
    return {route: _timings(partial(visit, route)) for route in routes}


def _timings(action):
    def seconds():
        start = time.perf_counter()
        action()
        return time.perf_counter() - start

    return [seconds() for _ in range(_ROUNDS)]


def _both(ours, baseline):
    return f"{1000 * ours:,.0f} against {1000 * baseline:,.0f}"
