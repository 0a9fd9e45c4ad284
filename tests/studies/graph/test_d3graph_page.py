import json
import re
import tempfile
import webbrowser

import numpy as np
import pytest

from studies.graph.networks import d3graph_shell
from studies.graph.networks.colouring import by_community
from studies.graph.networks.d3graph_page import NO_LINKS, NO_SITES, framed, network_page


def page_of(names, edges=(), ranks=None, communities=None):
    sources, targets = np.array(edges, dtype=np.int32).reshape(-1, 2).T
    pagerank = np.array(ranks or [0.1] * len(names))
    return network_page(names, sources, targets, pagerank, np.array(communities or [0] * len(names)))


def data_of(page):
    return json.loads(re.search(r"^\s*graph = (\{.*\})$", page, re.MULTILINE)[1])


def test_sites_keep_their_links_and_are_sized_by_rank_with_the_first_on_top():
    data = data_of(page_of(["a.com", "b.com", "alone.com"], [(0, 1)], [0.16, 0.64, 0.04], [0, 0, 1]))
    drawn = [site["node_name"] for site in data["nodes"]]
    assert [(site["node_name"], site["node_size"]) for site in data["nodes"]] == [
        ("alone.com", 5),
        ("b.com", 20),
        ("a.com", 10),
    ]
    assert [(drawn[link["source"]], drawn[link["target"]]) for link in data["links"]] == [("a.com", "b.com")]


def test_names_stay_whole_and_distinct_and_never_become_markup():
    names = ["a-b.com", "a_b.com", "a.b.com", "it's\"&$`{{x}}.com", "</script><b>.com"]
    page = page_of(names, [(0, 1), (3, 4)])
    assert sorted(site["node_name"] for site in data_of(page)["nodes"]) == sorted(names)
    assert "</script><b>" not in page
    sites = [{"site": name, "community": number} for number, name in enumerate(names)]
    assert b"</script><b>" not in framed(page, by_community(sites))


def test_the_page_refers_to_no_other_file():
    markup = re.sub(r"(?<=<script>).*?(?=</script>)", "", page_of(["a.com"]), flags=re.DOTALL)
    assert markup.count("<script") == 2
    assert not re.search(r"https?:|src=|href=|@import|url\(", markup)


def test_a_network_with_nothing_to_show_says_so():
    assert NO_LINKS in page_of(["a.com", "b.com"])
    assert NO_SITES in page_of([])


def test_the_same_network_gives_the_same_page_whatever_the_order_of_its_links():
    names = ["a.com", "b.com", "c.com"]
    assert page_of(names, [(0, 1), (2, 1)]) == page_of(names, [(2, 1), (0, 1)])


@pytest.mark.slow
def test_drawing_prints_nothing_opens_nothing_and_leaves_no_file(tmp_path, monkeypatch, capfd):
    opened = []
    monkeypatch.setattr(webbrowser, "open", lambda url, **_: opened.append(url))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    assert d3graph_shell.render().count(d3graph_shell.DATA) == 1
    assert capfd.readouterr() == ("", "")
    assert opened == []
    assert list(tmp_path.iterdir()) == []


def test_a_site_without_a_community_is_refused():
    with pytest.raises(ValueError, match="one community"):
        page_of(["a.com", "b.com"], communities=[0])
