"""A web graph's figures, against brute force and against the real pages that it was made from."""

import tracemalloc
from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from ingest import storage
from ingest.commoncrawl.columnar_index import attach_crawl_directory
from ingest.models import Dataset, Directory
from studies.languages.lists import ASSET_LIST
from studies.languages.web_graph.edges import EdgeCount
from studies.languages.web_graph.vertices import FIRST_KNOWN, Vertices
from tests.support.in_process import build_of, keyed, rows, twin_of, work_on
from tests.support.web_graphs import (
    CATALOGUE,
    CRAWL,
    PLATFORMS,
    BruteForce,
    Graph,
    ingest_graph,
    publish_graph,
    random_graph,
    suffix_of,
)

pytestmark = pytest.mark.usefixtures("own_directory")


@pytest.fixture
def small_steps(monkeypatch):
    """So that a small graph takes many blocks, runs and rounds, as a large one does."""
    sizes = {
        "ingest.formats.web_graph.lines._TEXT_BYTES": 1000,
        "ingest.formats.web_graph.parts.VERTEX_BLOCK_ROWS": 8,
        "ingest.formats.web_graph.sorted_runs.BLOCK_ROWS": 16,
        "ingest.formats.web_graph.sorted_runs.RUN_KEYS": 300,
        "studies.builds.engines.duckdb_engine.BATCH_ROWS": 7,
        "studies.languages.web_graph.ordered_keys.ROUND_KEYS": 40,
        "studies.languages.web_graph.ordered_keys.SLICE_KEYS": 25,
        "studies.languages.web_graph.ordered_keys.PIECE_KEYS": 4,
        "studies.languages.web_graph.product.SLICE_KEYS": 25,
        "studies.languages.web_graph.vertices.ROUND_HOSTS": 5,
        "studies.languages.web_graph.top_hosts._LEAST_BACKLOG": 5,
        "studies.languages.web_graph.top_hosts.EVIDENCE_HOSTS": 3,
    }
    for constant, size in sizes.items():
        monkeypatch.setattr(constant, size)


def expected_pairs(groups, source_domains):
    source_pairs = Counter(source for (source, _), links in groups.items() for _ in links)
    return {
        pair: (len(links), source_pairs[pair[0]], len({one.domain for one, _ in links}), source_domains[pair[0]])
        for pair, links in groups.items()
    }


@pytest.mark.parametrize(("seed", "alphabetical"), [(1, True), (2, True), (3, False)])
def test_a_random_graph_has_the_figures_of_a_brute_force_count(name, stand_in, small_steps, seed, alphabetical):
    publish_graph(stand_in, graph := random_graph(seed), seed, alphabetical)
    ingest_graph(name)
    known, counts = BruteForce(graph), "pairs source_pairs domains source_domains"

    by_language, by_suffix = known.by_language(), known.by_suffix()
    expected = expected_pairs(by_language, known.source_domains(known.language.get))
    assert keyed(name, "language-pairs", "source target", counts) == expected
    expected = expected_pairs(by_suffix, known.source_domains(suffix_of))
    assert keyed(name, "suffix-pairs", "source target", counts) == expected
    assert keyed(name, "suffix-pairs", "source target", "platform_share") == {
        pair: 100 * sum(target.host in PLATFORMS for _, target in links) / len(links)
        for pair, links in by_suffix.items()
    }

    evidence, top_shares = rows(name, "pair-hosts"), keyed(name, "language-pairs", "source target", "top_target_share")
    for pair, links in by_language.items():
        for end, side in enumerate(("linking", "linked")):
            by_host = Counter(link[end].host for link in links)
            shown = [row for row in evidence if (row["source"], row["target"], row["side"]) == (*pair, side)]
            assert [by_host[row["host"]] for row in shown] == [row["pairs"] for row in shown]
            assert [row["pairs"] for row in shown] == [count for _, count in by_host.most_common(3)]
        assert top_shares[pair] == 100 * max(by_host.values()) / len(links)

    assert keyed(name, "languages", "language", "hosts") == Counter(known.language.values())
    for row in rows(name, "languages"):
        targets = Counter(known.language[to] for one, to in known.links if known.language[one] == row["language"])
        shares = [100 * count / targets.total() for count in (targets["mul"], targets["und"])]
        assert [row["mixed_share"], row["unknown_share"], row["coverage"]] == pytest.approx(
            [*shares, 100 - sum(shares)]
        )
    facts = build_of(name).facts
    assert (facts["edges"], facts["hosts"], facts["host_links"]) == tuple(
        map(len, (graph.edges, known.sites, known.links))
    )


def test_a_graph_of_the_real_pages_has_their_figures_whatever_they_load(web_sample, name, stand_in, configure):
    links, votes = set(), []
    for table in Dataset.objects.get(name=web_sample).shards.values_list("page_table", flat=True):
        for page in pq.read_table(storage.address(table)).to_pylist():
            links |= {(page["host"], link["host"]) for link in page["links"]}
            votes.append((page["host"], page["language"]))
    crawled, hosts = sorted({host for host, _ in votes}), sorted({host for link in links for host in link})
    votes += [(host, "cym") for host in hosts[::3]]
    twins = {host: f"www.{host}" for host in hosts[::2] if not host.startswith("www.")}
    edges = links | {(twins.get(one, one), twins.get(other, other)) for one, other in links} | {*twins.items()}
    edges |= {(host, "fonts.gstatic.com") for host in crawled}
    votes.append(("fonts.gstatic.com", "eng"))
    publish_graph(stand_in, Graph(sorted({*crawled, *(name for edge in edges for name in edge)}), sorted(edges), votes))

    ingest_graph(name)
    configure(ATLAS_PLATFORM_LIST=ASSET_LIST.bundled[0])
    attach_crawl_directory(sample := twin_of(web_sample, f"{name}-pages"), CATALOGUE, CRAWL)
    work_on(sample)
    assert Directory.objects.filter(crawl=CRAWL).get().datasets.count() == 2
    ours, theirs = (
        keyed(one, "language-pairs", "source target", "pairs source_pairs domains") for one in (name, sample)
    )
    assert ours == theirs
    assert sum(pairs for pairs, *_ in ours.values()) > 4000


def test_an_asset_host_that_every_site_loads_changes_no_pair(name, stand_in):
    graph = random_graph(4)
    graph = graph._replace(names=[*graph.names, "cdn.jsdelivr.net"], votes=[*graph.votes, ("cdn.jsdelivr.net", "eng")])
    loads = [(host, "cdn.jsdelivr.net") for host in graph.names[:-1]]
    for dataset, edges in {name: graph.edges, f"{name}2": graph.edges + loads}.items():
        publish_graph(stand_in, graph._replace(edges=edges))
        ingest_graph(dataset)
    assert build_of(f"{name}2").facts["host_links"] > build_of(name).facts["host_links"] + 100
    for table in ("language-pairs", "suffix-pairs"):
        without, loading = (
            keyed(one, table, "source target", "pairs source_pairs domains") for one in (name, f"{name}2")
        )
        assert without == loading


def test_a_host_that_links_to_all_others_costs_no_more_memory_than_the_estimate_allows(tmp_path, monkeypatch):
    monkeypatch.setattr("ingest.formats.web_graph.sorted_runs.RUN_KEYS", 2**18)
    hosts = np.arange(2**22)
    vertices = Vertices(len(hosts), [], [])
    vertices._languages["de"], vertices._suffixes["de"] = FIRST_KNOWN, 0
    vertices.places["host"], vertices.places["domain"], vertices.labels[:] = hosts, hosts, FIRST_KNOWN << 16
    count, blocks = EdgeCount(vertices), (pa.record_batch([block], ["key"]) for block in np.split(hosts, 32))
    tracemalloc.start()
    count.read(blocks, tmp_path)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert (count.languages.links.sum(), peak <= 18 * len(hosts)) == (len(hosts) - 1, True)


def test_a_graph_with_no_edges_has_no_pairs(name, stand_in):
    publish_graph(stand_in, random_graph(1)._replace(edges=[]))
    ingest_graph(name)
    assert (rows(name, "language-pairs"), rows(name, "suffix-pairs"), build_of(name).facts["host_links"]) == ([], [], 0)
