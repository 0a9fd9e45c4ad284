import json
import re
from statistics import mean

import pytest

from studies.charts.colours import OTHER
from studies.graph.forecasts import findings
from studies.graph.scaling.requests import request_study
from studies.index.versions import open_index
from studies.models import Study
from tests.support.in_process import index_of, ingest, keyed, rows, run_study, select, work_on
from tests.support.pages import chart_data, text_of


def test_the_headline_gives_the_means_of_its_table(crawls):
    for name, (sizes, repeats) in zip(crawls, [("1,4", 1), ("2,3", 3)], strict=False):
        study = run_study(name, sizes=sizes, repeats=repeats).pk
        last, vertices, edges, average, more_vertices, more_edges, first = re.fullmatch(
            r"At (\d) files the graph has (\S+) domains and (\S+) links(, on average over the repeats)?\. "
            r"That is (\S+) times the domains and (\S+) times the links that it has at (\d) files?\.",
            findings.headline(select(name, "scaling", study=study).basis),
        ).groups()
        assert (f"{first},{last}", bool(average)) == (sizes, repeats > 1)
        table = rows(name, "scaling", study=study)
        for column, value, ratio in (("vertices", vertices, more_vertices), ("edges", edges, more_edges)):
            small, large = (mean(row[column] for row in table if row["files"] == int(n)) for n in (first, last))
            assert (float(value), float(ratio)) == pytest.approx((large, large / small), rel=0.006)


def test_a_domain_owns_up_to_sharing_its_rank(visitor, crawls):
    name = next(iter(crawls))
    ranks = keyed(name, "domains", "domain", "pagerank_rank")
    ties = {domain: list(ranks.values()).count(rank) - 1 for domain, rank in ranks.items()}
    for domain in (min(ties, key=ties.get), max(ties, key=ties.get)):
        tie = f", tied with {ties[domain]} others" if ties[domain] else ""
        said = f"is number {ranks[domain]} of {len(ranks)} domains by PageRank{tie}."
        page = visitor.get(f"/d/{name}/domains/{domain}/")
        assert said in text_of(page)
        assert f"Only links to {domain}." in text_of(page, "[data-part='table Linked from'] .note")
    assert min(ties.values()) == 0 < max(ties.values())


def test_both_network_views_colour_the_communities_that_they_say(visitor, web_sample):
    study = run_study(web_sample, sizes="1,2,4,8,16")
    # Earlier studies stored colours, by the number of top sites in a community.
    as_stored = study.network | {"sites": [site | {"colour": OTHER} for site in study.network["sites"]]}
    Study.objects.filter(pk=study.pk).update(network=as_stored)
    page = visitor.get(f"/d/{web_sample}/graph/{study.pk}/networks/")
    community = keyed(web_sample, "network-sites", "site", "community", study=study.pk)
    numbers = sorted(set(community.values()))
    for view in (".panel", "[data-part='chart communities-3d']"):
        note = text_of(page, f"{view} .note")
        assert "The top 300 sites of a sample of 16 files" in note
        assert "Only links among these sites are drawn." in note
        assert f"Of their {len(numbers)} communities, the 12 that are largest in the whole sample have a colour" in note

    colours = {site["site"]: site["colour"] for site in chart_data(page, "communities-3d")["sites"]}
    coloured = {(community[site], colour) for site, colour in colours.items() if colour != OTHER}
    assert sorted(number for number, _ in coloured) == numbers[:12]
    assert len({colour for _, colour in coloured}) == 12
    assert all(community[site] > numbers[11] for site, colour in colours.items() if colour == OTHER)
    frame = visitor.get(f"/d/{web_sample}/graph/{study.pk}/d3graph").text
    assert json.loads(re.search(r"const colours = (\{.*?\});", frame)[1]) == colours


def test_a_network_with_too_many_links_says_which_are_drawn(visitor, demo, monkeypatch):
    study = select(demo, "scaling").basis.study
    monkeypatch.setattr("studies.graph.networks.appearance.NETWORK_LINKS", links := len(study.network["links"]))
    note = text_of(visitor.get(f"/d/{demo}/communities-3d/"), ".note")
    assert f"and only {links:,}: those between the highest ranked" in note


def test_nothing_says_that_there_is_no_study_when_there_is_one(visitor, name, crawl_files):
    dataset = ingest(name, crawl_files)

    def finding():
        return text_of(visitor.get(f"/d/{name}/graph/"), ".finding")

    assert "Run a study" in finding()
    cancelled = request_study(index_of(name), {"sizes": "1"}).pk
    Study.objects.filter(pk=cancelled).cancel()
    said = f"{name} has no finished scaling study: study {cancelled} ended as cancelled."
    assert finding() == visitor.get(f"/d/{name}/scaling.csv").text.strip() == said
    assert text_of(visitor.get(f"/d/{name}/graph/{cancelled}/"), ".finding") == "No sample has been measured."

    visitors = request_study(open_index(name, sees_private=False), {"sizes": "2"}).pk
    assert finding() == f"No sample has been measured yet. Open study {visitors}"
    work_on(dataset)
    assert finding().startswith("At 2 files the graph has")
    assert [row["files"] for row in visitor.get(f"/d/{name}/scaling.json").json()["rows"]] == [2]

    run_study(name, sizes="3")
    request_study(open_index(name, sees_private=False), {"sizes": "4"})
    work_on(dataset)
    assert finding().startswith("At 3 files the graph has")


def test_an_empty_forecast_gives_its_own_reason(visitor, demo):
    study = select(demo, "scaling").basis.study.pk
    page = visitor.get(f"/d/{demo}/graph/{study}/?to=16&curves=models")
    assert "asked to end at the largest size" in text_of(page, "[data-part='table Forecasts'] .empty")
