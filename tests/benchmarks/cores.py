"""The whole `ingest` command: what it costs to start, what it adds to decoding WAT, and what a second core gains."""

import ctypes
import gc
import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path
from statistics import median

from explorer.start_up import GC_THRESHOLD
from tests.benchmarks import report
from tests.benchmarks.long_archives import linked_copies, write_long_archive, write_recaptures
from tests.benchmarks.measuring import cpu_seconds, in_fresh_process
from tests.benchmarks.reading import _wat_floor
from tests.support.archives import response

_MANAGE = Path(__file__).parents[2] / "manage.py"
_READING_SECONDS = "SELECT 86400 * (julianday(max(finished_at)) - julianday(min(started_at))) FROM ingest_shard"
_PAGE = '<p>Enough English words for the detector to read.<a href="//b.com"></a><script src="/jquery.js"></script>'
_IMPORTS = "import celery.app, django.db.models, duckdb, fsspec, pyarrow.parquet, scipy.sparse, sqlglot, tldextract"
_FIRST_RELEASE = {"new": 8.1, "migrated": 7.9}  # its time for one page, as a multiple of those imports'
_PR_SET_CHILD_SUBREAPER = 36


def run(bench):
    report.heading("Start to exit: CPU seconds to ingest one page, on one core")
    if sys.platform != "linux" or len(cores := sorted(os.sched_getaffinity(0))) < 2:
        report.note("Not measured", "It needs Linux and two cores.")
        return
    _one_page(bench, cores[:1])
    whole_wat(bench, cores[:1], times=200 if bench.full else 50)

    megabytes = 100 if bench.full else 25
    report.heading(f"Cores: wall seconds to read four WARC files of {megabytes} MB")
    files = linked_copies(write_long_archive(bench.warcs, bench.folder / "cores.warc.gz", megabytes), 4)
    one, two = (_reading_seconds(files, cores[:count], bench.folder / f"cores-{count}") for count in (1, 2))
    report.at_least("Two cores, against one", f"{two:.1f} against {one:.1f}", one / two, 1.8)


def _one_page(bench, core):
    (file := bench.folder / "one-page.warc").write_bytes(response(_PAGE))
    commands = {"imports": ["-c", _IMPORTS]} | {home: [_MANAGE, "ingest", home, file] for home in _FIRST_RELEASE}
    seconds = {name: [] for name in commands}
    for turn in range(5 if bench.full else 3):
        for name, command in commands.items():  # the first ingestion migrates the home for the second
            seconds[name].append(in_fresh_process(_cpu_seconds_of, command, core, bench.folder / f"one-page-{turn}"))
    imports = median(seconds["imports"])
    for home, released in _FIRST_RELEASE.items():
        ours = median(seconds[home])
        report.at_most(
            f"A {home} home, against imports", f"{ours:.2f} against {imports:.2f}", ours / imports, released / 2
        )


def whole_wat(bench, core, times):
    report.heading(f"Start to exit: CPU seconds to ingest the WAT files {times} times over, index included")
    file, home = write_recaptures(bench.wats, bench.folder / "long.warc.wat.gz", times), bench.folder / "whole-wat"
    before, pages = in_fresh_process(_decoding_seconds, file)
    ours = in_fresh_process(_cpu_seconds_of, [_MANAGE, "ingest", "wat", file], core, home)
    decoding = (before + in_fresh_process(_decoding_seconds, file)[0]) / 2
    (manifest,) = home.rglob("manifest.json")
    assert json.loads(manifest.read_bytes())["facts"]["pages"] == pages
    report.at_most("WAT, against only decoding it", f"{ours:.1f} against {decoding:.1f}", ours / decoding, 3.3)


def _decoding_seconds(file):
    gc.set_threshold(GC_THRESHOLD)
    start = cpu_seconds()
    pages = _wat_floor(file, None)
    return cpu_seconds() - start, pages


def _cpu_seconds_of(arguments, cores, home):
    """Of all its processes. A parser is killed together with its worker, so this process adopts it to count it."""
    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    start = cpu_seconds()
    _run_python(arguments, cores, home)
    with suppress(ChildProcessError):
        while True:
            os.wait()
    return cpu_seconds() - start


def _reading_seconds(files, cores, home):
    _run_python([_MANAGE, "ingest", "cores", *files], cores, home)
    with closing(sqlite3.connect(home / "atlas.sqlite3")) as database:
        return database.execute(_READING_SECONDS).fetchone()[0]


def _run_python(arguments, cores, home):
    subprocess.run(
        [sys.executable, *arguments],
        env=os.environ | {"ATLAS_HOME": str(home)},
        preexec_fn=lambda: os.sched_setaffinity(0, cores),
        capture_output=True,
        check=True,
    )
