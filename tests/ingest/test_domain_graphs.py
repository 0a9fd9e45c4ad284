"""Ingesting a domain graph: its cost, its pieces, its bad files, and what its versions share."""

import gzip

import pytest

from explorer.fleet.spare_tables import remove_spare_tables
from ingest import storage
from ingest.errors import InputError
from ingest.kinds.domain_graph.request import DomainGraphRequest
from ingest.models import Dataset, Shard
from ingest.tasks import read_shard
from studies.versions.changes import reindex
from studies.versions.publishing import withdraw
from tests.support.domain_graphs import NEWEST, OLDER, domain_path, list_releases, ranks_text, serve
from tests.support.in_process import build_of, keyed, plan, rows, work_on
from tests.support.stand_in import cut
from tests.support.whole_graphs import WholeGraph, add_whole_graph, ingest_whole_graph

RANKED = ["c.org", "a.com", "b.com", "d.org"]
LINKS = {("a.com", "b.com"), ("a.com", "c.org"), ("b.com", "c.org"), ("d.org", "c.org")}
GRAPH = WholeGraph(RANKED, LINKS, RANKED)
VERTICES = "0\tcom.a\t1\n1\tcom.b\t1\n2\torg.c\t1\n3\torg.d\t1\n"
EDGES = "0\t1\n0\t2\n1\t2\n3\t2\n"
EDGES_PATH = domain_path(NEWEST, "edges")


@pytest.fixture(autouse=True)
def published(stand_in, monkeypatch):
    monkeypatch.setattr("ingest.kinds.domain_graph.held.PIECE_BYTES", 64)
    GRAPH.publish(stand_in)
    list_releases(stand_in, {NEWEST: (4, 4)})


def assert_is_the_graph(name):
    assert keyed(name, "domains", "domain", "in_degree out_degree") == {
        "c.org": (3, 0), "a.com": (0, 2), "b.com": (1, 1), "d.org": (0, 1),
    }  # fmt: skip
    assert [row["source"] for row in rows(name, "links", target="c.org")] == ["a.com", "b.com", "d.org"]
    assert [row["target"] for row in rows(name, "links", source="a.com")] == ["c.org", "b.com"]


def stored_files(dataset):
    remove_spare_tables(Dataset.objects.filter(pk=dataset.pk))
    return storage.names_in(dataset.pages_folder)


def fetched(stand_in):
    """The files of which more was asked than whether they are there."""
    asked = (one.path for one in stand_in.requests if "/domain/" in one.path and one.range != "bytes=0-0")
    return {path.rpartition("-")[2].removesuffix(".txt.gz") for path in asked}


def test_the_cost_comes_first_and_passes_over_a_release_without_domain_files(name, stand_in):
    GRAPH.publish(stand_in, OLDER)
    del stand_in.files[EDGES_PATH]
    size = sum(len(stand_in.files[domain_path(OLDER, file)]) for file in ("vertices", "edges", "ranks"))
    cost = plan(name, DomainGraphRequest()).cost()
    assert cost[0].endswith(f"does not serve its file of domain edges, so {OLDER} is used.")
    assert cost[2] == f"It downloads three files, {size}\xa0bytes in all."
    assert not fetched(stand_in)
    with pytest.raises(InputError, match=f"lists {NEWEST}, but does not serve its file of domain edges"):
        add_whole_graph(name, NEWEST)
    assert not Dataset.objects.filter(name=name).exists()


def test_a_cut_connection_and_a_pause_lose_nothing_and_a_part_is_never_shown(name, stand_in):
    dataset = add_whole_graph(name)
    stand_in.faults[EDGES_PATH] = [cut()]
    *others, last = dataset.shards.order_by("pk")
    for shard in others:
        read_shard(shard.pk)
    dataset.pause()
    assert not build_of(work_on(dataset)).exists
    assert "the last" in plan(name, DomainGraphRequest()).cost()[1]
    size = len(stand_in.files[EDGES_PATH])
    assert stand_in.requests_for(EDGES_PATH)[3].range == f"bytes={size // 2}-{size - 1}"

    stand_in.requests.clear()
    work_on(add_whole_graph(name))
    assert [one.range for one in stand_in.requests if one.range != "bytes=0-0"] == [
        f"bytes={64 * (last.position - 1)}-{len(stand_in.files[domain_path(NEWEST, 'ranks')]) - 1}"
    ]
    assert_is_the_graph(name)


def test_pieces_of_two_versions_of_a_file_are_never_joined(name, stand_in):
    serve(stand_in, NEWEST, "edges", EDGES.replace("3\t2", "3\t1"))
    dataset = add_whole_graph(name)
    serve(stand_in, NEWEST, "edges", EDGES)
    assert not build_of(work_on(dataset)).exists
    assert "edges.txt.gz has changed on the server" in dataset.shards.get(state="failed").reason
    stand_in.requests.clear()
    assert_is_the_graph(work_on(add_whole_graph(name)))
    assert fetched(stand_in) == {"edges"}


@pytest.mark.parametrize(
    "files",
    [
        {"vertices": "0\torg.d\t1\n1\tcom.b\t1\n2\torg.c\t1\n3\tcom.a\t1\n", "edges": "0\t2\n1\t2\n3\t1\n3\t2\n"},
        {"vertices": "".join(reversed(VERTICES.splitlines(True))), "edges": "".join(reversed(EDGES.splitlines(True)))},
        {"vertices": VERTICES + "1\tcom.b\t1\n"},
        {"vertices": VERTICES + "4\tcom.a\t1\n", "edges": "0\t1\n0\t4\n1\t2\n3\t2\n4\t1\n4\t2\n"},
        {"vertices": VERTICES + "4\tcom.a\t1\n", "ranks": ranks_text([*RANKED[:3], "a.com", "d.org"])},
    ],
    ids=["names out of order", "lines out of order", "a line twice", "a name twice", "a name twice with two ranks"],
)
def test_mis_sorted_and_repeated_vertices_give_the_same_graph(name, stand_in, files):
    for file, text in files.items():
        serve(stand_in, NEWEST, file, text)
    assert_is_the_graph(work_on(add_whole_graph(name)))
    assert keyed(name, "domains", "domain", "harmonic_rank")["a.com"] == 2
    assert (build_of(name).facts["whole_domains"], build_of(name).facts["whole_links"]) == (4, 4)


@pytest.mark.parametrize(
    ("file", "content", "sentence"),
    [
        ("edges", gzip.compress(EDGES.encode())[:-9], "edges is damaged: the file is cut at byte"),
        ("ranks", gzip.compress(ranks_text(RANKED).encode())[:-30], "ranks is damaged: the file is cut at byte"),
        ("edges", EDGES[:-4], "edges holds 3 of the 4 that Common Crawl states"),
        ("vertices", VERTICES[:-10], "vertices holds 3 of the 4 that Common Crawl states"),
        ("edges", EDGES + "3\t4\n", "edges names the id 4, which no vertex has"),
        ("edges", EDGES + "2000000000\t1\n", "edges names the id 2000000000, which no vertex has"),
        ("edges", EDGES + "3\tx\n", r"edges has a line that is no edge: '3\tx'"),
        ("vertices", VERTICES.replace("1\tcom.b", "0\tcom.b"), "vertices gives the id 0 to two domains"),
        ("vertices", VERTICES.replace("1\tcom.b", "9\tcom.b"), "vertices lacks the id 1"),
        ("ranks", ranks_text(RANKED[:3]), "ranks lacks 'd.org', which is a vertex"),
        ("ranks", ranks_text([*RANKED, "e.net"]), "vertices lacks 'e.net', which has a rank"),
        ("ranks", ranks_text(RANKED).replace("\n2\t", "\n7\t"), "ranks is not in order: 3 follows 7"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_a_bad_file_is_named_and_nothing_is_shown(name, stand_in, file, content, sentence):
    stand_in.files[domain_path(NEWEST, file)] = (
        content if isinstance(content, bytes) else gzip.compress(content.encode())
    )
    dataset = work_on(add_whole_graph(name))
    assert dataset.builds.get().reason.startswith(f"{NEWEST} is no whole graph, since its file of {sentence}")
    assert "Trying again fetches only its " in dataset.builds.get().reason
    assert not build_of(name).exists
    assert dataset.shards.filter(state="failed", source__startswith=domain_path(NEWEST, file)).exists()


def test_only_the_file_at_fault_is_fetched_again(name, stand_in):
    whole = stand_in.files[EDGES_PATH]
    stand_in.files[EDGES_PATH] = whole[:-9]
    work_on(add_whole_graph(name))
    stand_in.files[EDGES_PATH] = whole
    stand_in.requests.clear()
    assert_is_the_graph(dataset := work_on(add_whole_graph(name)))
    assert (fetched(stand_in), len(stored_files(dataset))) == ({"edges"}, 4)


def test_versions_share_the_tables_and_outlive_each_other(name, stand_in):
    tables = stored_files(dataset := ingest_whole_graph(name, stand_in, GRAPH))
    stand_in.requests.clear()
    assert plan(name, DomainGraphRequest()).cost()[-1] == "It is indexed, so nothing is downloaded."
    work_on(add_whole_graph(name))
    reindex(dataset)
    build = build_of(work_on(dataset))
    assert (build.version, stored_files(dataset), stand_in.requests) == (2, tables, [])
    assert not [file for file in storage.names_in(build.folder) if "links" in file or "domains" in file]
    withdraw(dataset, 1)
    assert_is_the_graph(name)
    with pytest.raises(InputError, match="Another release needs another name"):
        add_whole_graph(name, OLDER)


def test_a_lost_piece_and_a_lost_table_are_fetched_again(name):
    dataset = work_on(add_whole_graph(name), [Shard])
    storage.remove(dataset.shards.first().page_table)
    assert_is_the_graph(work_on(work_on(dataset)))
    storage.remove(build_of(name).products.files_of("whole_links_in")[0])
    reindex(dataset)
    assert_is_the_graph(work_on(work_on(dataset)))
