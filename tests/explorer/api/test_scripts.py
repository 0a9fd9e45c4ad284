"""In a process that knows nothing of Django."""

import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from tests.support.in_process import rows

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[3]
ON_A_PACK = """
import gc, logging, os, signal, sys, time

def state():
    loggers = [(one.level, one.handlers[:]) for one in map(logging.getLogger, ["", "django"])]
    return dict(os.environ), time.tzname, gc.get_threshold(), loggers, list(map(signal.getsignal, [2, 15]))

before = state()
import crawl_atlas

web = crawl_atlas.open(sys.argv[1])
print(len(web.table("languages")), len(web.sql("FROM hosts")), sorted({"scipy.sparse", "celery"} & {*sys.modules}))
web.chart("chord").save("chord.html")
try:
    crawl_atlas.open("web")
except crawl_atlas.Error as error:
    print(error)
assert state() == before
"""


@pytest.fixture
def environment(tmp_path):
    (temporary := tmp_path / "temporary").mkdir()
    own = {"PYTHONPATH": str(ROOT), "ATLAS_HOME": str(tmp_path / "home"), "TMPDIR": str(temporary), "TZ": "Asia/Tokyo"}
    return {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"} | own


def run(script, environment, *arguments):
    folder = Path(environment["TMPDIR"]).parent
    command = [sys.executable, "-c", script, *arguments]
    return subprocess.run(command, env=environment, cwd=folder, capture_output=True, text=True, timeout=120)


def test_a_pack_needs_no_home_and_leaves_the_process_as_it_was(demo, demo_pack, environment, tmp_path):
    done = run(ON_A_PACK, environment, demo_pack)
    assert done.stderr == ""
    counts, refusal = done.stdout.splitlines()
    assert counts == f"{len(rows(demo, 'languages'))} {len(rows(demo, 'hosts'))} []"
    assert refusal.startswith(f"There is no dataset named web: Crawl Atlas has no home in {tmp_path / 'home'}.")
    assert {path.name for path in tmp_path.rglob("*")} == {"temporary", "chord.html"}


def test_an_older_home_is_upgraded_and_a_newer_one_refused(environment, tmp_path):
    shutil.unpack_archive(ROOT / "tests/project/stored/format-2.tar.xz", tmp_path)
    with closing(sqlite3.connect(tmp_path / "home" / "atlas.sqlite3")) as database:
        ((name,),) = database.execute("SELECT name FROM ingest_dataset ORDER BY id LIMIT 1")
    script = (
        f"import crawl_atlas; print(len(crawl_atlas.open({name!r}).sql('FROM pages JOIN page_tables USING (url)')))"
    )
    done = run(script, environment)
    assert done.stderr == ""
    assert int(done.stdout) > 0

    with closing(sqlite3.connect(tmp_path / "home" / "atlas.sqlite3")) as database, database:
        database.execute("INSERT INTO django_migrations (app, name, applied) VALUES ('ingest', '9999', '2030-01-01')")
    last_line = run(script, environment).stderr.splitlines()[-1]
    assert last_line.startswith("crawl_atlas.Error: This data was written by a newer version")


def test_ctrl_c_stops_a_query(demo_pack, environment):
    script = """
import signal, sys, threading, crawl_atlas
signal.signal(signal.SIGINT, signal.default_int_handler)  # which a test run in the background lacks
web = crawl_atlas.open(sys.argv[1])
try:
    threading.Timer(0.5, print, ["running"], {"flush": True}).start()
    web.sql("SELECT sum(hash(n)) FROM range(1_000_000_000_000) AS r(n)")
except KeyboardInterrupt:
    print(web.sql("SELECT 42")[0][0])
"""
    with subprocess.Popen(
        [sys.executable, "-c", script, demo_pack], env=environment, stdout=subprocess.PIPE
    ) as process:
        try:
            process.stdout.readline()
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=60)[0] == b"42\n"
        finally:
            process.kill()


def test_the_example_notebook_goes_from_a_pack_to_a_new_measure_and_a_chart(demo, demo_pack, environment, tmp_path):
    notebook = nbformat.read(ROOT / "examples" / "reciprocity.ipynb", as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    notebook.cells.append(nbformat.v4.new_code_cell("print(samples['reciprocity'].iloc[-1])"))
    (tmp_path / "demo.atlas").symlink_to(demo_pack)
    environment |= dict.fromkeys(["IPYTHONDIR", "MPLCONFIGDIR"], environment["TMPDIR"])
    client = NotebookClient(notebook, timeout=120, resources={"metadata": {"path": tmp_path}})
    client.execute(env=environment)

    shown = {kind for cell in notebook.cells for output in cell.get("outputs", []) for kind in output.get("data", {})}
    assert {"image/svg+xml", "image/png"} <= shown
    links = {(link["source"], link["target"]) for link in rows(demo, "sample-links", repeat="2")}
    returned = 100 * sum((target, source) in links for source, target in links) / len(links)
    assert float(notebook.cells[-1].outputs[0].text) == pytest.approx(returned)
    assert returned > 0
    assert not (tmp_path / "home").exists()
