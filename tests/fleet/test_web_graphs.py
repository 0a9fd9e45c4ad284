"""The command for a web graph, on real workers."""

import os
import signal

from tests.support.in_process import export
from tests.support.stand_in import hold
from tests.support.waiting import wait_until
from tests.support.web_graphs import RELEASE, part_path, publish_graph, random_graph

TABLES = ["language-pairs", "languages", "pair-hosts", "suffix-pairs"]
INGEST = ["ingest", "web", "--webgraph", "latest"]


def kill_worker(atlas, query):
    ((worker,),) = wait_until(lambda: atlas.sql(query))
    os.kill(int(worker.rpartition(":")[2]), signal.SIGKILL)


def test_workers_killed_while_reading_and_while_counting_change_no_export(atlas, stand_in, web_graph):
    publish_graph(stand_in, random_graph(seed=1))
    stand_in.faults[path := part_path("edges", 1)] = [hold]
    atlas.add_workers()
    command = atlas.spawn(*INGEST)
    assert stand_in.holding.wait(90), command.output
    assert f"The web graph {RELEASE}" in command.output
    kill_worker(atlas, f"SELECT worker FROM ingest_shard WHERE source = '{path}'")
    kill_worker(atlas, "SELECT worker FROM studies_build WHERE state = 'running'")
    assert command.succeeds()
    assert atlas.sql("SELECT attempts FROM studies_build") == [(2,)]
    assert atlas.exports("web", TABLES) == b"".join(export(web_graph, table) for table in TABLES)
    assert not list(atlas.home.glob("store/datasets/*/pages/*"))


def test_a_missing_part_ends_the_command_with_its_name(embedded, stand_in):
    publish_graph(stand_in, random_graph(seed=1))
    del stand_in.files[path := part_path("vertices", 1)]
    result = embedded.run(*INGEST)
    *_, fault, advice = result.stderr.decode().splitlines()
    assert (result.returncode, path in fault) == (1, True)
    assert advice.startswith("web is not counted while a part is missing.")
