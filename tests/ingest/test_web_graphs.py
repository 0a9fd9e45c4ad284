"""Ingesting a web graph: what it says first, what it keeps, and everything that can be wrong with one."""

import gzip
import json
import re
from pathlib import Path

import pytest

from explorer.fleet.spare_tables import remove_spare_tables
from ingest import storage
from ingest.errors import InputError
from ingest.kinds.web_graph.request import GraphRequest
from ingest.models import Dataset, DirectoryPart, Shard
from studies.tables.description import describe_source
from studies.versions.changes import remove_shards
from tests.support.in_process import add_files, build_of, export, keyed, plan, rows, work_on
from tests.support.manifests import changed_manifest
from tests.support.pages import text_of
from tests.support.stand_in import refuse
from tests.support.web_graphs import (
    CRAWLS,
    FOLDER,
    RELEASE,
    Graph,
    add_graph,
    ingest_graph,
    list_parts,
    list_release,
    part_path,
    publish_graph,
    publish_index,
)

pytestmark = pytest.mark.usefixtures("own_directory")

GRAPH = Graph(
    ["a.de", "b.fr", "c.org", "www.a.de"],
    [("a.de", "b.fr"), ("www.a.de", "b.fr"), ("www.a.de", "c.org"), ("b.fr", "www.a.de"), ("a.de", "www.a.de")],
    [("a.de", "deu"), ("b.fr", "fra"), ("c.org", "eng")],
)
PAIRS = {("de", "fr"): 1, ("de", "en"): 1, ("fr", "de"): 1}
EDGES, VERTICES = part_path("edges", 1), part_path("vertices", 0)


@pytest.fixture
def server(stand_in):
    publish_graph(stand_in, GRAPH)
    return stand_in


def pairs(name, **values):
    return keyed(name, "language-pairs", "source target", "pairs", **values)


def stored_parts(dataset):
    remove_spare_tables(Dataset.objects.filter(pk=dataset.pk))
    return storage.names_in(dataset.pages_folder)


def test_the_plan_states_download_disk_and_time_before_anything_starts(server, name, configure):
    list_release(server, stats={"host": {"nodes": 247_316_865, "arcs": 6_319_465_199}})
    configure(ATLAS_REQUEST_INTERVAL=0.001)
    cost = " ".join(plan(name, GraphRequest("LATEST")).cost()).replace("\xa0", " ")
    said = [
        RELEASE,
        *CRAWLS,
        "247,316,865 hosts",
        "2 index files",
        "5 of its 5 files, about 28.3 GB",
        "GB of disk",
        "takes about",
    ]
    assert [words for words in said if words not in cost] == [], cost
    assert not Dataset.objects.filter(name=name).exists()
    assert not server.requests_for(EDGES)


def test_a_named_release_and_crawl_need_no_list_of_releases(server, name):
    del server.files["graphinfo.json"]
    with pytest.raises(InputError, match=f"web graphs is not available.* Nor is the size of {RELEASE}"):
        plan(name, GraphRequest(RELEASE, CRAWLS[-1]))
    server.files[f"{FOLDER}/{RELEASE}-host.stats"] = b"nodes=4\narcs=5\nloops=0\nmaxoutdegreenode=3\n"
    with pytest.raises(InputError, match="Name the crawl that gives its languages"):
        plan(name, GraphRequest(RELEASE))
    assert "of several crawls: 4 hosts and 5 links." in plan(name, GraphRequest(RELEASE, CRAWLS[-1])).cost()[0]
    work_on(add_graph(name, RELEASE, CRAWLS[-1]))
    assert (pairs(name), build_of(name).manifest.provenance.stated_edges) == (PAIRS, 5)


@pytest.mark.parametrize("status", [403, 404])
def test_latest_is_the_newest_release_that_is_served(server, name, status):
    newer = "cc-main-2026-newer"
    server.files["graphinfo.json"] = json.dumps([{"id": one, "crawls": CRAWLS} for one in (newer, RELEASE)]).encode()
    server.faults[f"{FOLDER}/{RELEASE}-host-edges.paths.gz".replace(RELEASE, newer)] = [refuse(status)] * 100
    assert plan(name, GraphRequest("latest")).release.id == RELEASE


@pytest.mark.slow
def test_a_trend_marks_a_release_of_far_more_links_and_gives_the_sizes(server, name, visitor):
    ingest_graph(name), ingest_graph(other := f"{name}-other")
    for edges, marked in ((6, set()), (16, {"size of the web graph"})):
        with changed_manifest(other, facts=build_of(other).facts | {"edges": edges}):
            found = rows(name, "trend-language-pairs", **{"with": other})
            page = visitor.get(f"/d/{name}/tables/trend-language-pairs/", {"with": other})
        assert {row["made_differently"] for row in found if row["made_differently"]} == marked
        assert ("5 links against 16 links" in text_of(page)) == bool(marked)


def test_only_the_pairs_are_kept_and_running_it_again_downloads_nothing(server, name, configure, tmp_path):
    (tmp_path / "rules.toml").write_text('["Mine"]\ncategory = "Utility"\nfiles = ["mine"]')
    configure(ATLAS_SPARK_URL="sc://127.0.0.1:9")  # which it must not ask
    dataset = ingest_graph(name)
    assert (pairs(name), stored_parts(dataset)) == (PAIRS, [])
    configure(ATLAS_LIBRARY_RULES=tmp_path / "rules.toml")
    server.files["graphinfo.json"] = json.dumps([{"id": "cc-main-2026-newer", "crawls": CRAWLS}]).encode()
    ingest_graph(name)
    assert (build_of(name).version, len(server.requests_for(EDGES))) == (1, 1)


@pytest.mark.parametrize("change", ["asset list", "directory"])
def test_another_list_or_directory_downloads_it_again_and_the_old_version_stays(
    server, name, configure, tmp_path, change
):
    ingest_graph(name)
    (tmp_path / "assets.txt").write_text("*.C.org")
    publish_index(server, GRAPH.votes[:2], CRAWLS[0])
    configure(ATLAS_ASSET_LIST=tmp_path / "assets.txt" if change == "asset list" else None)
    assert "downloads them again" in plan(name, GraphRequest(RELEASE)).cost()[-1]
    dataset = work_on(add_graph(name, crawl=CRAWLS[0] if change == "directory" else None))
    work_on(dataset)
    assert (pairs(name, v=1), pairs(name, v=2)) == (PAIRS, {("de", "fr"): 1, ("fr", "de"): 1})
    assert (len(server.requests_for(EDGES)), stored_parts(dataset)) == (2, [])


@pytest.mark.parametrize(
    ("release", "message"),
    [
        ("cc-main-2099", f"Web graph not found: cc-main-2099. .* The newest are {RELEASE}"),
        (
            "cc-main-2018-may-jun-jul",
            "from before Common Crawl recorded languages: its newest crawl is CC-MAIN-2018-30",
        ),
    ],
)
def test_a_release_that_cannot_be_used_is_named(server, name, release, message):
    with pytest.raises(InputError, match=message):
        add_graph(name, release)
    assert not Dataset.objects.filter(name=name).exists()


def test_a_list_that_skips_a_part_is_refused(server, name):
    list_parts(server, "edges", [part_path("edges", 0), part_path("edges", 2)])
    with pytest.raises(InputError, match=f"The list of the edges of {RELEASE} lacks part-00001"):
        add_graph(name)


def test_a_list_that_ends_too_soon_is_never_shown_as_the_whole_web(server, name, visitor):
    list_parts(server, "edges", [part_path("edges", 0), part_path("edges", 1)])
    ingest_graph(name)
    lack = "its files hold 4 of the 5 edges that Common Crawl states"
    assert f"not the whole graph: {lack}" in describe_source(build_of(name))
    assert lack in text_of(visitor.get(f"/d/{name}/languages/", follow=True), ".notice")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("path", "damage", "reason"),
    [
        (EDGES, lambda data: None, "does not exist|not found|404"),
        (EDGES, lambda data: data[:-6], "is damaged: the file is cut"),
        (EDGES, lambda data: b"", "is damaged: the file is cut at byte 0"),
        (EDGES, lambda data: b"<html>Gateway</html>", "is damaged: it is no gzip data"),
        (EDGES, lambda data: data[:10] + bytes(b ^ 85 for b in data[10:]), "is damaged"),
        (EDGES, lambda data: data + gzip.compress(b"1\t2\n3 4\n"), "has a line that is no edge: '3 4'"),
        (EDGES, lambda data: data + gzip.compress(b"1\t-2\n"), r"has a line that is no edge: '1\\t-2'"),
        (EDGES, lambda data: data + gzip.compress(b"1\t\n"), r"has a line that is no edge: '1\\t'"),
        (EDGES, lambda data: data + gzip.compress(b"1\t2147483648"), r"no edge: '1\\t2147483648'"),
        (EDGES, lambda data: gzip.compress(b"1" * 2**23), "has a line of over"),
        (VERTICES, lambda data: data + gzip.compress(b"<html>\n"), "has a line that is no vertex: '<html>'"),
        (VERTICES, lambda data: data + gzip.compress(b"4\tcom.\xff\n"), r"has a line that is no vertex: '4\\tcom"),
    ],
)
def test_a_bad_part_is_named_and_nothing_is_counted_until_it_is_mended(server, name, visitor, path, damage, reason):
    whole = server.files[path]
    server.files[path] = damage(whole)
    dataset = ingest_graph(name)
    (failed,) = dataset.shards.exclude(state="done")
    assert re.search(f"{path} .*({reason})", failed.explanation)
    assert not dataset.builds.exists()
    assert "counted only when all of its files" in text_of(visitor.get(f"/d/{name}/"))

    server.files[path] = whole
    ingest_graph(name)
    assert (pairs(name), len(server.requests_for(part_path("edges", 0)))) == (PAIRS, 1)


@pytest.mark.parametrize(
    ("path", "lines", "reason"),
    [
        (EDGES, b"0\t77\n", "An edge of the graph names the id 77, which no vertex has."),
        (EDGES, b"4\t0\n", "An edge of the graph names the id 4, which no vertex has."),
        (VERTICES, b"9\torg.d\n", "The graph lists 5 vertices, but none with the id 4, so it is not whole."),
        (VERTICES, b"1\torg.d\n", "The graph lists 5 vertices, but none with the id 4, so it is not whole."),
    ],
)
def test_an_id_with_no_vertex_is_named(server, name, path, lines, reason):
    server.files[path] += gzip.compress(lines)
    assert list(ingest_graph(name).builds.values_list("state", "reason")) == [("failed", reason)]


def test_nothing_is_counted_while_it_is_paused_or_lacks_its_directory(server, name):
    dataset = add_graph(name)
    dataset.pause()
    work_on(dataset)
    assert not server.requests_for(EDGES)
    dataset.resume()
    assert not work_on(dataset).builds.exclude(state="done").exists()
    other = add_graph(f"{name}2")
    other.update(next_directory=other.directory)
    assert not work_on(other).builds.exists()
    assert pairs(name) == PAIRS


def test_a_part_that_storage_lost_is_downloaded_again(server, name):
    dataset = work_on(add_graph(name), [Shard, DirectoryPart])
    Path(storage.address(dataset.shards.get(source=EDGES).page_table)).unlink()
    work_on(work_on(dataset))
    assert (pairs(name), len(server.requests_for(EDGES)), len(server.requests_for(VERTICES))) == (PAIRS, 2, 1)


def test_a_graph_takes_no_other_files_and_gives_none_up(server, name, crawl_files):
    dataset, before = ingest_graph(name), export(name, "shards")
    with pytest.raises(InputError, match="holds a web graph, and takes no other files"):
        add_files(name, crawl_files)
    with pytest.raises(InputError, match="Another release needs another name"):
        add_graph(name, "cc-main-2018-may-jun-jul")
    with pytest.raises(InputError, match="counts whole or not at all"):
        remove_shards(dataset.shards.filter(source=EDGES))
    assert export(name, "shards") == before
    add_files(f"{name}2", crawl_files)
    with pytest.raises(InputError, match="cannot also hold a web graph"):
        add_graph(f"{name}2")


def test_staff_see_the_plan_and_start_it_in_the_admin(server, name, staff, visitor):
    url, values = "/admin/ingest/dataset/add-web-graph/", {"name": name, "release": RELEASE}
    assert visitor.post(url, values).status_code == 302
    assert "It downloads 5 of its 5 files" in text_of(staff.get(url, values), "#estimate")
    assert "Web graph not found: nope" in text_of(staff.post(url, values | {"release": "nope"}), "#estimate")
    assert not Dataset.objects.filter(name=name).exists()
    progress = staff.post(url, values).url
    assert "Reading." in text_of(staff.get(progress))
    dataset = work_on(Dataset.objects.get(name=name))
    assert (pairs(name), dataset.public) == (PAIRS, False)
    page = text_of(staff.get(progress))
    assert all(words in page for words in ("Finished.", "Download and count again", "downloads them again"))
