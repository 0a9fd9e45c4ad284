"""The command for a domain graph, on real workers."""

from tests.fleet.test_web_graphs import kill_worker
from tests.support.domain_graphs import NEWEST, domain_path
from tests.support.in_process import export
from tests.support.stand_in import hold
from tests.support.whole_graphs import HUB, ingest_whole_graph, random_whole_graph

INGEST = ["ingest", "all", "--domaingraph", "latest"]


def test_workers_killed_while_fetching_and_while_indexing_change_no_export(atlas, stand_in, name):
    ingest_whole_graph(name, stand_in, random_whole_graph(seed=1))
    stand_in.requests.clear()
    whole = lambda handler: handler.send_file()  # noqa: E731
    stand_in.faults[path := domain_path(NEWEST, "ranks")] = [whole, whole, hold]  # the plan looks at it twice
    atlas.add_workers()
    command = atlas.spawn(*INGEST)
    assert stand_in.holding.wait(90), command.output
    assert f"The domain graph {NEWEST}" in command.output
    kill_worker(atlas, f"SELECT worker FROM ingest_shard WHERE source = '{path}'")
    kill_worker(atlas, "SELECT worker FROM studies_build WHERE state = 'running'")
    assert command.succeeds()
    assert atlas.sql("SELECT attempts FROM studies_build") == [(2,)]
    fetches = [one.path for one in stand_in.requests if "/domain/" in one.path and one.range != "bytes=0-0"]
    assert (len(fetches), fetches.count(path)) == (4, 2)
    assert atlas.exports("all", ["domains"]) == export(name, "domains")
    for end in ("source", "target"):
        assert atlas.run("export", "all", "links", f"{end}={HUB}").stdout == export(name, "links", **{end: HUB})
    assert len(list(atlas.home.glob("store/datasets/*/pages/*"))) == 4
