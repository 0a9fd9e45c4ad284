"""The networks of the real pages, against the tables of their links, hosts and communities."""

import json
import re
from collections import Counter, defaultdict

import networkx as nx
import pytest
from selectolax.lexbor import LexborHTMLParser

from studies.builds.runs import NAMED_COMMUNITIES, Run, read_run
from studies.charts.colours import OTHER
from studies.graph.networks.captions import describe_communities, describe_network
from studies.graph.networks.colouring import by_community
from tests.support.in_process import ingest, keyed, rows, run_study
from tests.support.pages import chart_data, link_named, table_lines, text_of


@pytest.fixture(scope="module")
def study(web_sample):
    return run_study(web_sample, sizes="1,2,4,8,16")


@pytest.fixture(scope="module")
def graph(web_sample):
    graph = nx.DiGraph(list(keyed(web_sample, "links", "source target", "pages")))
    graph.add_nodes_from(keyed(web_sample, "domains", "domain", "pages"))
    return graph


@pytest.fixture(scope="module")
def members(web_sample, study):
    by_community = defaultdict(list)
    for row in rows(web_sample, "community-members", study=study.pk):
        by_community[row["community"]].append(row)
    return by_community


@pytest.fixture
def page(visitor, web_sample, study):
    return visitor.get(f"/d/{web_sample}/graph/{study.pk}/networks/")


def test_the_communities_have_the_modularity_that_the_page_says(page, graph, members):
    parts = [{row["site"] for row in found} for found in members.values()]
    assert (modularity := nx.community.modularity(graph.to_undirected(), parts)) >= 0.70
    assert text_of(page, ".finding") == (
        f"The 13,075 domains of 16 files fall into {len(parts)} communities, with a modularity of {modularity:.2f}."
    )


def test_a_community_is_described_by_its_members(web_sample, study, graph, members):
    communities = rows(web_sample, "communities", study=study.pk)
    assert [row["sites"] for row in communities] == sorted(map(len, members.values()), reverse=True)
    for row in communities:
        found = members[row["community"]]
        inside = graph.subgraph(site["site"] for site in found)
        linking = [inside.in_degree(site["site"]) for site in found]
        assert [site["linking_members"] for site in found] == linking == sorted(linking, reverse=True)
        assert row["links"] == inside.size()
        assert row["community_name"].endswith(", ".join(site["site"] for site in found[:3]))
        votes = Counter(site["language"] for site in found if site["language"] not in ("und", "mul"))
        majority = [code for code, count in votes.items() if count / votes.total() >= 0.6]
        assert row["language"] == ("und" if votes.total() < 3 else majority[0] if majority else "mul")
    assert {"Russian", "Chinese"} <= {row["community_name"].partition(":")[0] for row in communities[:12]}


def test_a_domain_has_the_language_of_most_of_its_pages(web_sample, members):
    pages = defaultdict(Counter)
    for host in rows(web_sample, "hosts"):
        if host["language"] != "und":
            pages[host["domain"]][host["language"]] += host["pages"]
    for row in (row for found in members.values() for row in found):
        own = pages[row["site"]] or {"und": 0}
        assert own[row["language"]] == max(own.values())


def test_the_drawn_sites_are_connected_by_real_links_in_their_direction(page, graph):
    data = chart_data(page, "communities-3d")
    names = [site["site"] for site in data["sites"]]
    drawn = nx.DiGraph((names[link["source"]], names[link["target"]]) for link in data["links"])
    assert (len(drawn), nx.is_weakly_connected(drawn)) == (300, True)
    assert set(drawn.edges) == set(graph.subgraph(names).edges)
    assert max(Counter(site["community"] for site in data["sites"]).values()) <= 35
    for view in (".panel", "[data-part='chart communities-3d']"):
        assert text_of(page, f"{view} .note").startswith(
            "300 connected sites from the largest communities of a sample of 16 files"
        )
        assert "Only links among these sites are drawn." in text_of(page, f"{view} .notes")


def test_both_views_have_the_colours_of_the_legend(visitor, web_sample, study, page, members):
    legend = {
        li.text(): li.css_first("circle").attributes["fill"] for li in LexborHTMLParser(page.text).css(".legend li")
    }
    assert list(legend)[:12] == [members[number][0]["community_name"] for number in range(1, 13)]
    assert len(set(legend.values())) == len(legend)
    data = chart_data(page, "communities-3d")
    assert {line["label"]: line["colour"] for line in data["legend"]} == legend
    colours = {site["site"]: site["colour"] for site in data["sites"]}
    assert colours == {site["site"]: legend.get(site["community_name"], OTHER) for site in data["sites"]}
    assert {site["site"] for number in range(1, 13) for site in members[number][:3]} <= set(colours)
    frame = visitor.get(f"/d/{web_sample}/graph/{study.pk}/d3graph").text
    assert json.loads(re.search(r"const colours = (\{.*?\});", frame)[1]) == colours


def test_a_community_leads_to_its_members(visitor, page, members):
    listing = visitor.get(link_named(page, "members"))
    assert table_lines(listing, "Members of the communities")[0][3] == members[1][0]["site"]
    assert f"of {len(members[1]):,}" in text_of(listing, ".count")


def test_both_networks_can_be_coloured_by_the_types_of_the_domains(visitor, web_sample, study):
    types = keyed(web_sample, "domains", "domain", "type")
    drawn = keyed(web_sample, "network-sites", "site", "type", study=study.pk)
    assert drawn == {site: types[site] for site in drawn}
    page = visitor.get(f"/d/{web_sample}/graph/{study.pk}/networks/?colour=type")
    typed = sum(name != "und" for name in drawn.values())
    assert f"The colours are site types, known for {typed} of 300." in text_of(page, ".panel .notes")

    tree = LexborHTMLParser(page.text)
    legend = {line.text(): line.css_first("circle").attributes["fill"] for line in tree.css("ul.legend li")}
    legend["und"] = legend.pop("unknown")
    assert legend.keys() == set(drawn.values())
    assert len(set(legend.values())) == len(legend) > 3
    expected = {site: legend[name] for site, name in drawn.items()}
    frame = visitor.get(tree.css_first("iframe").attributes["src"]).text
    assert json.loads(re.search(r"const colours = (.*);", frame)[1]) == expected
    assert {site["site"]: site["colour"] for site in chart_data(page, "communities-3d")["sites"]} == expected


def test_a_study_of_hosts_has_the_types_of_hosts(web_sample):
    study = run_study(web_sample, sizes="2", repeats="1", level="host")
    types = keyed(web_sample, "hosts", "host", "type")
    drawn = keyed(web_sample, "network-sites", "site", "type", study=study.pk)
    assert drawn == {site: types[site] for site in drawn}
    assert len(set(drawn.values())) > 1


def test_a_study_with_more_sites_and_links_than_it_keeps_says_so(name, crawl_files, monkeypatch):
    monkeypatch.setattr("studies.graph.networks.membership.PARTITION_SITES", 10)
    monkeypatch.setattr("studies.graph.networks.drawn_sites.NETWORK_LINKS", 9)
    study = read_run(run_study(ingest(name, crawl_files), sizes="4").folder)
    sites = keyed(name, "community-members", "site", "community")
    among = sum(row["source"] in sites and row["target"] in sites for row in rows(name, "links"))
    assert describe_communities(study).startswith("The 10 best linked domains of 4 files")
    assert f"Drawn: 9 of {among} links, first those within a community" in describe_network(
        study, by_community(study.drawn_sites)
    )


def test_a_network_of_the_first_edition_is_coloured_and_described_as_it_was_chosen():
    sites = [{"site": f"{n}.com", "community": 20 - n // 2, "colour": "#000000"} for n in range(28)]
    study = Run([1, 4], 1, 0, "domain", lacks=[NAMED_COMMUNITIES], network={"sites": sites, "links": [[0, 1]] * 2000})
    assert describe_network(study, by_community(sites)) == (
        "The top 28 sites of a sample of 4 files, ranked and sized by PageRank. Drawn: 2,000 links, those between the "
        "highest ranked. Only links among these sites are drawn. An arrow points to the linked site. Of their 14 "
        "communities, the 12 largest have a colour each, and the rest are grey."
    )
    colouring = by_community(sites)
    legend = colouring.legend()
    assert (len(legend), legend[0].label, legend[-1].label) == (13, "26.com, 27.com", "Smaller communities")
    assert [site["colour"] == OTHER for site in colouring.coloured_sites()] == [True] * 4 + [False] * 24
