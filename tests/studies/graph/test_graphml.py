import io
from collections import Counter
from xml.etree import ElementTree

import networkx as nx
import pyarrow as pa
import pytest

from studies.graph import graphml
from studies.graph.scaling.requests import request_run
from studies.models import ScalingRun
from tests.support.graphs import graph_of
from tests.support.in_process import body_of, build_of, ingest, keyed, rows, run_study


def exported(name):
    graphml.write_graphml(build_of(name).for_another_process(), written := io.BytesIO())
    return nx.read_graphml(io.BytesIO(written.getvalue()))


def language_of(hosts):
    pages, votes = Counter(), Counter(host["language"] for host in hosts if host["language"] != "und")
    for host in hosts:
        pages[host["language"]] += host["pages"]
    return min(votes, key=lambda code: (-pages[code], -votes[code], code), default="und")


def test_it_holds_the_whole_graph_with_each_domains_figures(known, monkeypatch):
    monkeypatch.setattr("studies.tables.reading._BATCH_ROWS", 7)
    crawl, name, _ = known
    graph, expected, hosts = exported(name), graph_of(crawl, range(4)), rows(name, "hosts")
    linking = Counter(edge for page in crawl for edge in graph_of([page], [page.shard]).edges)
    assert nx.get_edge_attributes(graph, "weight") == linking
    assert set(graph) == set(expected)
    assert [(domain, one["pages"], one["pagerank"], one["type"]) for domain, one in graph.nodes(data=True)] == [
        (row["domain"], row["pages"], row["pagerank"], row["type"]) for row in rows(name, "domains")
    ]
    languages = {domain: language_of([host for host in hosts if host["domain"] == domain]) for domain in expected}
    assert nx.get_node_attributes(graph, "language") == languages
    assert {row["domain"]: row["language"] for row in rows(name, "domains")} == languages
    assert len(set(languages.values())) > 4


@pytest.mark.slow
def test_communities_are_those_of_the_leading_finished_study_of_domains(name, crawl_files, visitor):
    def download():
        answer = visitor.get(f"/d/{name}/graph.graphml?v=1")
        return answer["ETag"], body_of(answer)

    ingest(name, crawl_files)
    without, plain = download()
    assert nx.get_node_attributes(nx.read_graphml(io.BytesIO(plain)), "community") == {}

    run_study(name, sizes="4")
    leading = run_study(name, sizes="1").pk
    run_study(name, sizes="4", level="host")
    cancelled = run_study(name, sizes="2").pk
    ScalingRun.objects.filter(pk=cancelled).update(state="cancelled")
    request_run(build_of(name), {"sizes": "3"})
    etag, body = download()
    graph, members = (
        nx.read_graphml(io.BytesIO(body)),
        keyed(name, "community-members", "site", "community language", study=leading),
    )
    assert {
        d: (one["community"], one["language"]) for d, one in graph.nodes(data=True) if "community" in one
    } == members
    assert 0 < len(members) < len(graph)
    assert (etag != without, f"scaling study {leading}.".encode() in body) == (True, True)


def test_a_dataset_with_no_page_gives_an_empty_graph(empty):
    assert len(exported(empty)) == 0


def test_any_name_stays_text():
    names = ['a"><node id="b', "&amp;<", "é'.org"]
    graphml._write(written := io.BytesIO(), '<node id="', graphml._text(pa.array(names)), '"/>')
    assert [node.get("id") for node in ElementTree.fromstring(b"<g>%b</g>" % written.getvalue())] == names
