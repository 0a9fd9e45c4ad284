"""A web graph whose count, lists or directory go wrong, or change on the way."""

import gzip
from contextlib import nullcontext
from datetime import timedelta

import pytest
from django.db.models import F

from explorer.management.indexing import finish_indexing
from explorer.management.watching import wait_for_index
from ingest.errors import InputError
from ingest.kinds.web_graph.request import GraphRequest
from ingest.models import DirectoryPart, Shard, StoredList
from studies.models import Build
from studies.tables.description import graph_shortfall
from studies.versions import job
from studies.versions.schedule import start_due_builds
from tests.ingest.test_web_graphs import EDGES, GRAPH, PAIRS, VERTICES, pairs, stored_parts
from tests.support.in_process import build_of, plan, work_on
from tests.support.web_graphs import (
    CRAWLS,
    RELEASE,
    add_graph,
    ingest_graph,
    list_parts,
    part_path,
    publish_graph,
    publish_index,
)

pytestmark = pytest.mark.usefixtures("own_directory")


@pytest.fixture
def server(stand_in):
    publish_graph(stand_in, GRAPH)
    publish_index(stand_in, GRAPH.votes[:2], CRAWLS[0])
    return stand_in


def mend_list(server, second=EDGES):
    list_parts(server, "edges", [part_path("edges", 0), second, part_path("edges", 2)])
    StoredList.objects.update(fetched_at=F("fetched_at") - timedelta(minutes=1))


@pytest.mark.parametrize(("path", "lines"), [(EDGES, b"0\t77\n"), (VERTICES, b"9\torg.d\n")])
def test_parts_that_do_not_fit_together_are_downloaded_again_on_request(server, name, path, lines):
    whole = server.files[path]
    server.files[path] += gzip.compress(lines)
    dataset = work_on(ingest_graph(name))
    assert len(server.requests_for(path)) == 1
    server.files[path] = whole
    assert "It downloads 5 of its 5 files" in " ".join(plan(name, GraphRequest(RELEASE)).cost())
    ingest_graph(name)
    assert (pairs(name), stored_parts(dataset)) == (PAIRS, [])


def test_a_list_that_skipped_a_part_is_taken_once_it_is_mended(server, name):
    list_parts(server, "edges", [part_path("edges", 0), part_path("edges", 2)])
    with pytest.raises(InputError, match="lacks part-00001"):
        add_graph(name)
    mend_list(server)
    ingest_graph(name)
    assert pairs(name) == PAIRS


def test_a_list_that_ended_too_soon_gives_the_whole_graph_once_it_is_mended(server, name):
    list_parts(server, "edges", [part_path("edges", 0), part_path("edges", 1)])
    ingest_graph(name)
    mend_list(server)
    assert "It downloads 5 of its 5 files" in " ".join(plan(name, GraphRequest(RELEASE)).cost())
    ingest_graph(name)
    assert (pairs(name), graph_shortfall(build_of(name))) == (PAIRS, "")


def test_a_short_graph_is_an_error_and_is_counted_again_until_its_parts_are_whole(server, name, monkeypatch):
    monkeypatch.setattr("explorer.management.indexing.coordinating", lambda on_demand: nullcontext())
    whole, server.files[EDGES] = (
        server.files[EDGES],
        gzip.compress(gzip.decompress(server.files[EDGES]).split(b"\n")[0]),
    )
    with pytest.raises(InputError, match=f"not the whole graph.*ingest {name} --webgraph latest"):
        finish_indexing(ingest_graph(name))
    server.files[EDGES] = whole
    said = " ".join(plan(name, GraphRequest(RELEASE)).cost())
    assert ("so it is counted again" in said, "It downloads 5 of its 5 files" in said) == (True, True)
    assert "version 2" in finish_indexing(ingest_graph(name))
    assert (pairs(name), graph_shortfall(build_of(name))) == (PAIRS, "")
    assert "It is counted." in " ".join(plan(name, GraphRequest(RELEASE)).cost())
    assert "version 2" in finish_indexing(ingest_graph(name))


def test_a_part_that_is_no_longer_listed_no_longer_holds_the_count_up(server, name):
    renamed = EDGES.replace("0b7c", "9f9f")
    server.files[renamed] = server.files.pop(EDGES)
    ingest_graph(name)
    mend_list(server, renamed)
    ingest_graph(name)
    assert (pairs(name), len(server.requests_for(VERTICES))) == (PAIRS, 1)


@pytest.mark.parametrize("is_stopped", [False, True])
def test_a_directory_asked_for_during_the_count_costs_no_second_download(server, name, monkeypatch, is_stopped):
    count = job._on_duckdb

    def interrupted(*arguments):
        monkeypatch.setattr(job, "_on_duckdb", count)
        add_graph(name, crawl=CRAWLS[0])
        return count(*arguments)

    monkeypatch.setattr(job, "_on_duckdb", interrupted)
    dataset = ingest_graph(name)
    if is_stopped:
        dataset.drop_directory()
    work_on(work_on(dataset))
    assert len(pairs(name)) == (3 if is_stopped else 2)
    assert (len(server.requests_for(EDGES)), stored_parts(dataset)) == (1, [])


def test_a_count_that_gave_way_to_a_directory_starts_when_that_is_stopped(server, name):
    work_on(add_graph(name), [Shard, DirectoryPart])
    start_due_builds()
    dataset = work_on(add_graph(name, crawl=CRAWLS[0]), [Build])
    dataset.drop_directory()
    work_on(dataset)
    assert pairs(name) == PAIRS


def test_a_command_whose_directory_was_stopped_ends_in_an_error(server, name):
    dataset = add_graph(name)
    dataset.drop_directory()
    with pytest.raises(InputError, match=f"{name} is not counted.*--webgraph latest"):
        wait_for_index(work_on(dataset))


def test_a_host_that_the_directory_calls_multilingual_takes_no_part(server, name):
    publish_index(server, [*GRAPH.votes[:2], ("c.org", "mul")])
    ingest_graph(name)
    assert pairs(name) == {("de", "fr"): 1, ("fr", "de"): 1}
