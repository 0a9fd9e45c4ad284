import pytest
from selectolax.lexbor import LexborHTMLParser

from studies.registry import CHARTS
from tests.support.in_process import build_of, rows
from tests.support.pages import text_of
from tests.support.web_graphs import CRAWLS, RELEASE

PAGES = [
    "",
    "languages/",
    "languages/de/",
    "languages/de/en/",
    "suffixes/",
    "compare/?other=demo",
    "tables/pair-hosts/",
]


def says_what_it_is(text):
    return all(words in text for words in (RELEASE, *CRAWLS, "links of every kind"))


@pytest.mark.parametrize("path", PAGES)
def test_a_page_names_the_release_and_leads_nowhere_that_the_data_lacks(visitor, web_graph, demo, path):
    page = visitor.get(f"/d/{web_graph}/{path}", follow=True)
    assert says_what_it_is(text_of(page, "#source"))
    assert text_of(page, ".tabs .links") == "Overview Languages Suffixes Census Compare"
    links = {link.attributes["href"] for link in LexborHTMLParser(page.text).css("a[href]")}
    assert not [link for link in links for part in ("domains", "graph", "scripts") if f"/{web_graph}/{part}/" in link]


def test_so_does_every_chart_and_a_comparison_from_either_side(visitor, web_graph, demo):
    charts = [chart.name for chart in CHARTS.values() if chart.table.is_in(build_of(web_graph))]
    assert {"chord", "suffix-chord", "language-change"} < set(charts)
    for chart in charts:
        other = demo if CHARTS[chart].table.is_in(build_of(demo)) else web_graph
        assert says_what_it_is(text_of(visitor.get(f"/d/{web_graph}/{chart}/embed", {"other": other}), "body")), chart
    for one, other in ((web_graph, demo), (demo, web_graph)):
        document = visitor.get(f"/d/{one}/compare-language-pairs.json", {"other": other}).json()
        assert says_what_it_is(caveats := " ".join(document["caveats"]))
        assert ("pages give hyperlinks only" in caveats, document["total"] > 0) == (True, True)


@pytest.mark.parametrize("path", ["graph/", "scripts/", "domains/facebook.com/", "tables/hosts/", "tables/domains/"])
def test_what_needs_pages_is_not_in_this_data(visitor, web_graph, path):
    assert "not in this data" in text_of(visitor.get(f"/d/{web_graph}/{path}"))


def test_a_language_page_states_the_links_that_take_no_part(visitor, web_graph):
    (row,) = (row for row in rows(web_graph, "languages") if row["language"] == "de")
    said = f"{row['mixed_share']:.1f}% lead to multilingual hosts and {row['unknown_share']:.1f}% to hosts of unknown"
    assert said in text_of(visitor.get(f"/d/{web_graph}/languages/de/"), "#sizes")
