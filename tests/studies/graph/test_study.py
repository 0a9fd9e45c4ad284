from collections import Counter

import msgspec
import networkx as nx
import pytest

from ingest import storage
from ingest.errors import InputError, TemporaryError
from ingest.models import Dataset
from studies.builds.errors import NotFoundError
from studies.builds.runs import RUN_FILE, read_run
from studies.graph.forecasts.charts import GROWTH
from studies.graph.scaling import job
from studies.graph.scaling.nested_samples import draw_order
from studies.graph.scaling.requests import request_run
from studies.models import ScalingRun
from studies.versions.access import open_build
from tests.support.graphs import graph_of
from tests.support.in_process import build_of, cut, export, ingest, keyed, rows, run_study, select, twin_of, work_on


def new_share(added, before):
    return 100 * len(set(added) - set(before)) / len(added)


@pytest.mark.slow
@pytest.mark.parametrize("level", ["domain", "host"])
def test_each_sample_equals_networkx_on_the_shards_drawn(known, level):
    crawl, name, _ = known
    study = run_study(name, sizes="1,2,4", repeats=2, seed=5, level=level).pk
    found, degrees = rows(name, "scaling", study=study), rows(name, "degrees", study=study)
    assert [(row["files"], row["repeat"]) for row in found] == [(1, 1), (1, 2), (2, 1), (2, 2), (4, 1), (4, 2)]
    distances = keyed(name, "distances", "files repeat", "sources mean_distance longest_distance", study=study)
    for row in found:
        order, files = draw_order(4, 5, row["repeat"]), row["files"]
        graph, before, added = (
            graph_of(crawl, part, level) for part in (order[:files], order[: files // 2], order[files // 2 : files])
        )
        expected = {
            "vertices": len(graph),
            "crawled": len(nx.get_node_attributes(graph, "crawled")),
            "edges": graph.size(),
            "density": nx.density(graph),
            "weak_components": nx.number_weakly_connected_components(graph),
            "strong_components": nx.number_strongly_connected_components(graph),
            "largest_strong": max(map(len, nx.strongly_connected_components(graph))),
            "new_vertex_share": new_share(added.nodes, before.nodes) if files > 1 else None,
            "new_edge_share": new_share(added.edges, before.edges) if files > 1 else None,
        }
        assert {column: row[column] for column in expected} == pytest.approx(expected)
        links = rows(name, "sample-links", study=study, files=files, repeat=row["repeat"])
        assert [(link["source"], link["target"]) for link in links] == sorted(graph.edges)
        component = graph.subgraph(max(nx.weakly_connected_components(graph), key=len)).to_undirected()
        assert distances[files, row["repeat"]] == pytest.approx(
            (len(component), nx.average_shortest_path_length(component), nx.diameter(component))
        )
        here = [d for d in degrees if (d["files"], d["repeat"], d["direction"]) == (files, row["repeat"], "in")]
        assert {d["degree"]: d["vertices"] for d in here} == Counter(degree for _, degree in graph.in_degree)


def test_the_leaders_are_traced_through_every_size(known):
    crawl, name, _ = known
    study = run_study(name, sizes="1,2,4", repeats=2, seed=5, level="host").pk
    traced = keyed(name, "top-sites", "files repeat site", "value rank", study=study, measure="in_degree")
    whole = graph_of(crawl, range(4), "host")
    leaders = sorted(whole, key=lambda site: (-whole.in_degree(site), site))[:20]
    for files, repeat in ((1, 1), (2, 2), (4, 1)):
        degrees = dict(graph_of(crawl, draw_order(4, 5, repeat)[:files], "host").in_degree)
        for site in set(leaders) & set(degrees):
            assert traced[files, repeat, site] == (degrees[site], 1 + sum(d > degrees[site] for d in degrees.values()))


def test_the_domain_table_holds_the_whole_graph(known):
    crawl, name, _ = known
    graph = graph_of(crawl, range(4))
    assert keyed(name, "domains", "domain", "in_degree out_degree") == {
        d: (graph.in_degree(d), graph.out_degree(d)) for d in graph
    }
    assert keyed(name, "domains", "domain", "pagerank") == pytest.approx(nx.pagerank(graph, tol=1e-12))


def test_the_web_sample_gives_the_reference_graph(web_sample):
    study = run_study(web_sample, sizes="1,2,4,8,16").pk
    figures = keyed(web_sample, "scaling", "files", "vertices edges weak_components strong_components", study=study)
    assert figures[16] == (13_075, 22_133, 189, 12_957)
    for files, (_, edges, *_) in figures.items():
        assert len(rows(web_sample, "sample-links", study=study, files=files)) == edges


def test_forecasts_reach_sixteen_times_the_data_or_as_far_as_asked(demo):
    def reach(**values):
        return keyed(demo, "forecasts", "files", "times_beyond_data", measure="edges", **values)

    assert reach() == {32: 2, 64: 4, 128: 8, 256: 16}
    assert max(reach(to=100_000).items()) == (100_000, 6250)
    assert all(row["lowest"] <= row["value"] <= row["highest"] for row in rows(demo, "forecasts"))
    with pytest.raises(InputError, match="from 16 to 100,000"):
        reach(to=100_001)


def test_past_the_tested_reach_a_forecast_is_exported_and_drawn_as_untested(demo):
    found = keyed(demo, "forecasts", "files", "tested lowest highest", measure="edges", to=56_000)
    assert [files for files, (tested, *_) in found.items() if tested] == [32, 64, 128, 256, 512]
    assert {cells for files, cells in found.items() if files > 512} == {(False, None, None)}
    drawing = GROWTH.draw(GROWTH.select(build_of(demo), {"to": "56000"}))
    assert "The values beyond 512 files are untested" in drawing.note
    for point in (point for point in drawing.data["points"] if point["x"] > 16 and point["tip"]):
        tested, *band = found[point["x"]]
        assert [point["low"], point["high"]] == (band if tested else [point["y"]] * 2)
        assert (point["series"] == "Untested") == point["doubtful"] == (not tested)


@pytest.mark.slow
def test_a_forecast_stops_at_the_files_of_the_crawl_in_a_slice_too(demo, name):
    Dataset.objects.filter(pk=(parent := twin_of(demo, name)).pk).update(crawl_files=100)
    sliced = cut(f"{name}2", build_of(parent).dataset, suffix="de")
    run_study(sliced)
    assert list(keyed(sliced, "forecasts", "files", "value", measure="edges")) == [32, 64, 100]
    with pytest.raises(InputError, match="from 16 to 100, which is all the files of the crawl"):
        rows(sliced, "forecasts", to=101)


def test_a_curve_that_becomes_impossible_is_held_and_drawn_as_such(demo):
    values = keyed(demo, "forecasts", "measure files", "value", to=100_000)
    assert values["largest_strong", 100_000] == values["crawled", 100_000]
    drawing = GROWTH.draw(GROWTH.select(build_of(demo), {"measure": "largest_strong", "to": "100000"}))
    assert "and 100,000 files the model's value is impossible" in drawing.note
    assert "held at what is possible" in drawing.data["points"][-1]["tip"]


def test_a_stored_study_gives_todays_definitions_of_its_forecasts(dataset):
    study = run_study(dataset, sizes="1")
    run = read_run(study.folder)
    run.columns["forecasts"]["lowest"] = run.columns["scaling"]["edges"] = "As it was."
    storage.write(f"{study.folder}/{RUN_FILE}", msgspec.json.encode(run))
    assert select(dataset, "scaling").column("edges").description == "As it was."
    assert "draws of other files" in select(dataset, "forecasts").column("lowest").description


@pytest.fixture
def dataset(name, crawl_files):
    return ingest(name, crawl_files)


def test_too_few_sizes_forecast_nothing_and_say_so(dataset):
    run_study(dataset, sizes="1,2,4")
    assert rows(dataset, "forecasts") == []
    assert all("too few sizes" in row["reason"] for row in rows(dataset, "growth-models", measure="edges"))


def test_the_same_request_gives_the_same_study_without_running_again(dataset):
    first = run_study(dataset, sizes="2,1")
    again = run_study(dataset, sizes="1, 2, 2", repeats=1, seed=0, level="domain")
    assert (again.pk, again.attempts, again.finished_at) == (first.pk, 1, first.finished_at)


def test_the_default_study_is_the_latest_that_staff_asked_for(dataset):
    run_study(dataset, sizes="1")
    run_study(dataset, sizes="2")
    run_study(dataset, sizes="1")
    request_run(open_build(dataset.name, sees_private=False), {"sizes": "3"})
    assert [row["files"] for row in rows(work_on(dataset), "scaling")] == [1]


def test_neither_an_unfinished_study_nor_one_that_a_visitor_revived_becomes_the_default(dataset):
    run_study(dataset, sizes="1")
    waiting = request_run(build_of(dataset), {"sizes": "2"})
    assert [row["files"] for row in rows(dataset, "scaling")] == [1]
    ScalingRun.objects.filter(pk=waiting.pk).fail("its worker stopped answering")
    request_run(open_build(dataset.name, sees_private=False), {"sizes": "2"})
    assert [row["files"] for row in rows(work_on(dataset), "scaling")] == [1]


def test_a_study_belongs_to_one_dataset(dataset, demo):
    with pytest.raises(NotFoundError):
        rows(demo, "scaling", study=request_run(build_of(dataset), {}).pk)


@pytest.mark.slow
def test_a_study_that_was_interrupted_keeps_what_it_had_measured(dataset, name, crawl_files, monkeypatch):
    measure, calls = job.measure, []

    def failing_once(graph, seed):
        calls.append(graph)
        if len(calls) == 3:
            raise TemporaryError("interrupted")
        return measure(graph, seed)

    monkeypatch.setattr(job, "measure", failing_once)
    study = run_study(dataset, sizes="1,2,4", repeats=2)
    assert (study.state, study.attempts, len(calls)) == ("done", 2, 7)
    run_study(ingest(f"{name}2", crawl_files), sizes="1,2,4", repeats=2)
    for table in ("scaling", "top-sites", "network-sites", "community-members", "distances", "degree-fits"):
        assert export(dataset, table) == export(f"{name}2", table)


@pytest.mark.slow
def test_damaged_shards_are_left_out(name, crawl_files):
    crawl_files[0].write_bytes(crawl_files[0].read_bytes()[:-50])
    ingest(name, crawl_files)
    with pytest.raises(InputError, match="4 files is more than the 3 that were read whole"):
        run_study(name, sizes="4")
    run_study(name, sizes="3")
    run_study(ingest(f"{name}2", crawl_files[1:]), sizes="3")
    assert export(name, "scaling") == export(f"{name}2", "scaling")


@pytest.mark.parametrize(
    ("limits", "values", "reason"),
    [
        ({}, {"sizes": "0"}, "1 or more"),
        ({}, {"sizes": "1,two"}, "whole number"),
        ({}, {"level": "page"}, "domain, host"),
        ({"ATLAS_MEMORY_MB": 50}, {"sizes": "4"}, "MB of memory"),
        ({"ATLAS_VISITOR_MAX_FILES": 2}, {"sizes": "1,4"}, "up to 2 files"),
        ({"ATLAS_VISITOR_MAX_REPEATS": 2}, {"repeats": "3"}, "up to 2 repeats"),
        ({"ATLAS_VISITOR_MAX_WAITING": 0}, {}, "waiting"),
        ({"ATLAS_VISITOR_MAX_STUDIES": 0}, {}, "stores as many"),
    ],
)
def test_a_visitors_study_is_refused_with_the_reason(known, configure, limits, values, reason):
    configure(**limits)
    before = ScalingRun.objects.count()
    with pytest.raises(InputError, match=reason):
        request_run(open_build(known[2], sees_private=False), values)
    assert ScalingRun.objects.count() == before
