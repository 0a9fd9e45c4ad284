"""Packing and opening against a copy of the build, and Python against reading an export."""

import os
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from statistics import median

from tests.benchmarks import jobs, report, scale
from tests.benchmarks.measuring import in_fresh_process
from tests.benchmarks.reading import read_to_page_tables
from tests.support.installation import PROGRAM

_NAME = "whole"  # as the part `scale` calls it
_RUNS = 5
_TABLES = ("links", "host-links", "pages", "hosts", "domains", "script-files", "language-pairs", "libraries", "scaling")
_FIRST_TABLE = "import sys, crawl_atlas; crawl_atlas.open(sys.argv[1]).table('language-pairs')"


def run(bench):
    work = bench.folder / "packs"
    work.mkdir()
    home = bench.home or _own_home(bench)
    variables = _borrow(home, work / "source")
    folder, size = in_fresh_process(_described, variables)
    report.heading(f"Packs: {size}, in a folder of {_megabytes(folder):,.0f} MB. Wall seconds, the best of {_RUNS}")
    pack = _compare_with_copies(folder, work, variables)

    report.heading("From a new Python process to a first small table")
    for label, source in (("On a dataset", _NAME), ("On a pack", pack)):
        seconds = _median(lambda source=source: _timed([sys.executable, "-c", _FIRST_TABLE, source], variables))
        report.at_most(label, "language-pairs", seconds, 1.5, " s")

    report.heading("A table through Python, against pyarrow.parquet.read_table of its export")
    for table in _TABLES:
        making = _timed([PROGRAM, "export", _NAME, f"{table}.parquet"], variables, file := work / "export.parquet")
        rows, first, ours, theirs = in_fresh_process(_read_both_ways, variables, table, file)
        report.at_most(
            f"{table}, {rows:,} rows", f"{1000 * ours:,.1f} against {1000 * theirs:,.1f} ms", ours / theirs, 1.2
        )
        report.note("", f"The first call took {1000 * first:,.0f} ms, and making the export {making:,.1f} s")


def _own_home(bench):
    if not in_fresh_process(_is_built):
        tables = scale.synthetic_tables(bench, read_to_page_tables(bench, bench.warcs)[0])
        in_fresh_process(jobs.build_index, _NAME, tables)
        in_fresh_process(jobs.run_study, _NAME, "domain")
    return Path(os.environ["ATLAS_HOME"])


def _is_built():
    jobs.start_django()
    from ingest.models import Dataset

    return Dataset.objects.filter(name=_NAME).exists()


def _borrow(home, copy):
    """A copy of its database, so that no command can change the home itself."""
    if not (home / "atlas.sqlite3").exists():
        sys.exit(f"{home} is no home of Crawl Atlas.")
    copy.mkdir()
    with (
        closing(sqlite3.connect(home / "atlas.sqlite3")) as old,
        closing(sqlite3.connect(copy / "atlas.sqlite3")) as new,
    ):
        old.backup(new)
    return {"ATLAS_HOME": str(copy), "ATLAS_STORAGE_URL": str(home / "store")}


def _described(variables):
    os.environ |= variables
    jobs.start_django()
    from ingest import storage
    from studies.tables.description import describe_size
    from studies.versions.access import open_build

    build = open_build(_NAME, sees_private=True)
    return Path(storage.address(build.folder)), describe_size(build)


def _compare_with_copies(folder, work, variables):
    """They take turns, so that each meets the same machine. A copy's time varies threefold, so the best counts."""
    pack, copy, times = work / f"{_NAME}.atlas", work / "copy", []
    copying = ["cp", "--recursive", "--reflink=never", folder, copy]

    def warm_up():
        """A virtual machine may take several times as long to write to memory that it has not used lately."""
        _timed(copying)
        shutil.rmtree(copy)

    for _ in range(_RUNS):
        warm_up()
        plain = _timed(copying)
        flushed = plain + _timed(["sync", *copy.rglob("*")])
        shutil.rmtree(copy)
        pack.unlink(missing_ok=True)
        warm_up()
        packing = _timed([PROGRAM, "pack", _NAME, pack], variables)
        _timed(["sync", pack])  # or `open` would wait for it
        new_home = {"ATLAS_HOME": str(work / "new")}
        _timed([PROGRAM, "migrate"], new_home)
        idle = _timed([PROGRAM, "shell", "--command", "import studies.registry"], new_home)
        warm_up()
        times.append((plain, flushed, packing, _timed([PROGRAM, "open", pack], new_home), idle))
        shutil.rmtree(work / "new")
    plain, flushed, packing, opening, idle = map(min, zip(*times, strict=True))
    for command, seconds in (("pack", packing), ("open", opening)):
        for baseline, theirs in (("cp", plain), ("cp and sync", flushed)):
            report.at_most(f"{command}, against {baseline}", f"{seconds:.2f} against {theirs:.2f}", seconds / theirs, 2)
    report.note("Of each, to start the program", f"{idle:.2f}")
    return pack


def _read_both_ways(variables, table, export):
    os.environ |= variables
    import pyarrow.parquet as pq

    import crawl_atlas

    def seconds(read, name):
        start = time.perf_counter()
        rows = read(name)  # noqa: F841 - freed after the clock is read
        return time.perf_counter() - start

    opened = crawl_atlas.open(_NAME)
    first = seconds(opened.table, table)
    expected = pq.read_table(export)
    assert opened.table(table).equals(expected)
    rows = len(expected)
    del expected
    times = [(seconds(opened.table, table), seconds(pq.read_table, export)) for _ in range(_RUNS)]
    return rows, first, *map(median, zip(*times, strict=True))


def _median(measure):
    return median(measure() for _ in range(_RUNS))


def _timed(command, variables=None, output=Path(os.devnull)):
    with output.open("wb") as file:
        start = time.perf_counter()
        subprocess.run(command, env=os.environ | (variables or {}), stdout=file, check=True)
        return time.perf_counter() - start


def _megabytes(folder):
    return sum(file.stat().st_size for file in folder.rglob("*")) / 1e6
