"""A domain graph as a site's owner meets it: in the admin, and on her domain's page."""

import pytest
from selectolax.lexbor import LexborHTMLParser

from ingest.models import Dataset
from ingest.tasks import read_shard
from tests.support.domain_graphs import NEWEST, OLDER, domain_path
from tests.support.in_process import body_of, parse_csv, rows, work_on
from tests.support.pages import table_lines, text_of
from tests.support.whole_graphs import HUB, WholeGraph, ingest_whole_graph, random_whole_graph

pytestmark = pytest.mark.slow

NEW, OLD = random_whole_graph(1), random_whole_graph(2)
PAIR = WholeGraph(["a.com", "b.com"], {("b.com", "a.com")}, ["a.com", "b.com"])


def part(title):
    return f'[data-part="table {title}"]'


def downloaded(visitor, page, title, column):
    (link,) = (one for one in LexborHTMLParser(page.text).css(f"{part(title)} a") if one.text() == "CSV")
    return [row[column] for row in parse_csv(body_of(visitor.get(link.attributes["href"])))]


@pytest.mark.parametrize("suffix", ["", "co.uk"])
def test_a_page_shows_the_best_ranked_links_and_its_files_have_all(visitor, two_releases, suffix):
    page = visitor.get(f"/d/{two_releases[0]}/domains/www.{HUB}/", {"suffix": suffix, "other": two_releases[1]})
    for title, end, other in (("Linked from", "target", "source"), ("Links to", "source", "target")):
        expected = NEW.neighbours(HUB, end, suffix)
        assert table_lines(page, title) == [[one, str(NEW.rank(one))] for one in expected[:15]]
        assert downloaded(visitor, page, title, other) == expected
    places = NEW.by_pagerank.index(HUB) + 1, OLD.by_pagerank.index(HUB) + 1
    assert f"was number 1 of 136 by harmonic centrality, and number {places[0]} by PageRank" in text_of(page)
    assert f"From {OLDER} to {NEWEST}, it stayed number 1 by harmonic centrality" in text_of(page)
    assert f"{'rose' if places[0] < places[1] else 'fell'} from number {places[1]} to {places[0]} by" in text_of(page)


@pytest.mark.parametrize(("suffix", "is_partial"), [("", True), ("de", False)])
def test_changes_among_the_best_ranked_never_pass_for_all(visitor, two_releases, suffix, is_partial):
    page = visitor.get(f"/d/{two_releases[1]}/domains/{HUB}/", {"suffix": suffix, "other": two_releases[0]})
    for change, having, lacking in (("new", NEW, OLD), ("gone", OLD, NEW)):
        title = f"Links in that are {change}"
        expected = [one for one in having.neighbours(HUB, "target", suffix) if (one, HUB) not in lacking.links]
        shown = [line[0] for line in table_lines(page, title)]
        assert (shown, len(shown) < len(expected)) == (expected[: len(shown)], is_partial)
        assert downloaded(visitor, page, title, "source") == expected
        assert ("Only the 50 best ranked" in text_of(page, part(title))) == is_partial
        assert text_of(page, f"{part(title)} .count") == f"1–{len(shown)}" + f" of {len(shown)}" * (not is_partial)


def test_a_page_finds_the_release_before_it_unless_that_is_private(visitor, staff, stand_in, name):
    ingest_whole_graph(name, stand_in, WholeGraph(["a.com", "c.com"], {("c.com", "a.com")}, ["a.com", "c.com"]))
    earlier = ingest_whole_graph(f"{name}-earlier", stand_in, PAIR, OLDER)
    assert table_lines(visitor.get(f"/d/{name}/domains/a.com/"), "Links in that are gone") == [["b.com", "2"]]
    assert f"It is not in the earlier release {OLDER}." in text_of(visitor.get(f"/d/{name}/domains/c.com/"))
    assert f"It is in the dataset {earlier}" in text_of(gone := visitor.get(f"/d/{name}/domains/b.com/"))
    assert gone.status_code == 404

    Dataset.objects.filter(pk=earlier.pk).update(public=False)
    for path in ("domains/a.com/", "domains/b.com/", "whole-graph/"):
        assert [earlier.name in one.get(f"/d/{name}/{path}").text for one in (visitor, staff)] == [False, True]
    for path in ("domains/a.com/?", "link-changes.csv?target=a.com&", "whole-degrees.csv?"):
        assert visitor.get(f"/d/{name}/{path}other={earlier}").status_code == 404


@pytest.mark.parametrize(
    "path", ["", "whole-graph/", f"domains/{HUB}/", "tables/links/", "whole-degree-distribution/embed", "report.html"]
)
def test_every_page_says_what_a_link_and_a_domain_are(visitor, two_releases, path):
    text = body_of(visitor.get(f"/d/{two_releases[0]}/{path}")).decode()
    assert ("of every kind" in text, "customers count as the platform" in text) == (True, True)


def test_neither_a_whole_name_nor_a_suggestion_searches_all_domains(visitor, two_releases, monkeypatch):
    monkeypatch.setattr("studies.domain_graph.tables._WELL_RANKED", 9)
    start = f"/d/{two_releases[0]}"
    suggested = visitor.get(f"{start}/suggestions", {"of": "domains", "q": "shop"}).json()["names"]
    assert suggested == [one for one in NEW.by_harmonic[:9] if "shop" in one]
    for typed, path in {
        f"https://www.{HUB}/me": f"domains/{HUB}/",
        "absent.org": "domains/absent.org/",
        "shop": "tables/domains/?q=shop",
    }.items():
        assert visitor.get(f"{start}/domains/", {"q": typed}).url == f"{start}/{path}"


def test_a_sample_stands_beside_the_whole(visitor, two_releases, demo):
    page = visitor.get(f"/d/{two_releases[0]}/whole-graph/", {"other": demo, "direction": "out"})
    assert [line[0] for line in table_lines(page, "Is the whole graph a power law?")] == [two_releases[0], demo]
    beside = rows(two_releases[0], "whole-degrees", other=demo, direction="out")
    spread = [row["degree"] for row in beside if row["dataset"] == demo for _ in range(row["domains"])]
    assert spread == sorted(row["out_degree"] for row in rows(demo, "domains") if row["pages"])


def test_a_web_graph_says_where_a_domain_has_a_page(visitor, two_releases, web_graph):
    named = text_of(visitor.get(f"/d/{web_graph}/domains/{HUB}/")).partition("The dataset ")[2].split()[0]
    assert text_of(visitor.get(f"/d/{named}/whole-graph/"), ".finding").startswith("In May 2025, the graph had")


def test_the_admin_gives_the_cost_and_pauses_and_resumes(staff, stand_in, name):
    PAIR.publish(stand_in)
    form, fields = "/admin/ingest/dataset/add-domain-graph/", {"name": name, "release": "latest"}
    shown = staff.get(form, fields)
    assert "It downloads three files" in text_of(shown, "#estimate")
    hidden = LexborHTMLParser(shown.text).css(".atlas-start input[type=hidden]")
    staff.post(form, fields | {one.attributes["name"]: one.attributes.get("value") or "" for one in hidden})
    dataset = Dataset.objects.get(name=name)
    read_shard(dataset.shards.get(source=domain_path(NEWEST, "edges")).pk)

    def press(control):
        staff.post(f"/admin/ingest/dataset/{dataset.pk}/control/", {"control": control})
        return text_of(staff.get(f"/admin/ingest/dataset/{work_on(dataset).pk}/change/"), "#progress")

    assert "Paused." in press("pause")
    assert "when all its files have been read" in text_of(staff.get(f"/d/{name}/domains/a.com/"))
    stand_in.requests.clear()
    assert "Finished." in press("resume")
    assert [one.path for one in stand_in.requests] == [domain_path(NEWEST, one) for one in ("vertices", "ranks")]
    assert table_lines(staff.get(f"/d/{name}/domains/a.com/"), "Linked from") == [["b.com", "2"]]
