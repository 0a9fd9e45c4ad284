"""The `ingest` command on two cores and on one, in wall time. It needs an otherwise idle machine."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

from tests.benchmarks import report
from tests.benchmarks.long_archives import linked_copies, write_long_archive

_MANAGE = Path(__file__).parents[2] / "manage.py"
_READING_SECONDS = "SELECT 86400 * (julianday(max(finished_at)) - julianday(min(started_at))) FROM ingest_shard"


def run(bench):
    megabytes = 100 if bench.full else 25
    report.heading(f"Cores: wall seconds to read four WARC files of {megabytes} MB")
    if sys.platform != "linux" or len(cores := sorted(os.sched_getaffinity(0))) < 2:
        report.note("Not measured", "It needs Linux and two cores.")
        return
    files = linked_copies(write_long_archive(bench.warcs, bench.folder / "cores.warc.gz", megabytes), 4)
    one, two = (_reading_seconds(files, cores[:count], bench.folder / f"cores-{count}") for count in (1, 2))
    report.at_least("Two cores, against one", f"{two:.1f} against {one:.1f}", one / two, 1.8)


def _reading_seconds(files, cores, home):
    subprocess.run(
        [sys.executable, _MANAGE, "ingest", "cores", *files],
        env=os.environ | {"ATLAS_HOME": str(home)},
        preexec_fn=lambda: os.sched_setaffinity(0, cores),
        capture_output=True,
        check=True,
    )
    with closing(sqlite3.connect(home / "atlas.sqlite3")) as database:
        return database.execute(_READING_SECONDS).fetchone()[0]
