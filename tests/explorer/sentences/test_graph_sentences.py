import csv
import re
from statistics import mean

import pytest

from studies.graph.forecasts import findings
from studies.graph.scaling.requests import request_run
from studies.graph.small_samples import REAL_CORE_SHARES, doubt_bow_tie, doubt_pagerank
from studies.models import ScalingRun
from studies.versions.access import open_build
from tests.support.in_process import build_of, ingest, keyed, rows, run_study, select, work_on
from tests.support.pages import chart_data, table_lines, text_of


def test_the_headline_gives_the_means_of_its_table(crawls):
    for name, (sizes, repeats) in zip(crawls, [("1,4", 1), ("2,3", 3)], strict=False):
        study = run_study(name, sizes=sizes, repeats=repeats).pk
        last, vertices, edges, average, more_vertices, more_edges, first = re.fullmatch(
            r"The graph of (\d) files had (\S+) domains and (\S+) links(, on average)?\. "
            r"That is (\S+) times the domains and (\S+) times the links of (\d) files?\.",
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
        said = f"The domain {domain} was number {ranks[domain]} of {len(ranks)} by PageRank{tie}."
        page = visitor.get(f"/d/{name}/domains/{domain}/")
        assert said in text_of(page)
        assert f"Only links to {domain}." in text_of(page, "[data-part='table Linked from'] .note")
    assert min(ties.values()) == 0 < max(ties.values())


@pytest.mark.slow
def test_nothing_says_that_there_is_no_study_when_there_is_one(visitor, name, crawl_files):
    dataset = ingest(name, crawl_files)

    def finding():
        return text_of(visitor.get(f"/d/{name}/graph/"), ".finding")

    assert "Run a study" in finding()
    cancelled = request_run(build_of(name), {"sizes": "1"}).pk
    ScalingRun.objects.filter(pk=cancelled).cancel()
    said = f"{name} has no finished scaling study: study {cancelled} ended as cancelled."
    assert finding() == visitor.get(f"/d/{name}/scaling.csv").text.strip() == said
    assert text_of(visitor.get(f"/d/{name}/graph/{cancelled}/"), ".finding") == "No sample has been measured."

    visitors = request_run(open_build(name, sees_private=False), {"sizes": "2"}).pk
    assert finding() == f"No sample has been measured yet. Open study {visitors}"
    work_on(dataset)
    assert finding().startswith("The graph of 2 files had")
    assert [row["files"] for row in visitor.get(f"/d/{name}/scaling.json").json()["rows"]] == [2]

    run_study(name, sizes="3")
    request_run(open_build(name, sees_private=False), {"sizes": "4"})
    work_on(dataset)
    assert finding().startswith("The graph of 3 files had")


def test_an_empty_forecast_gives_its_own_reason(visitor, demo):
    study = select(demo, "scaling").basis.found.number
    page = visitor.get(f"/d/{demo}/graph/{study}/?to=16&curves=models")
    assert "asked to end at the largest size" in text_of(page, "[data-part^='table Forecast of links'] .empty")


def test_the_forecast_leads_with_its_measure_and_model_and_quotes_only_what_was_tested(visitor, demo):
    study = select(demo, "scaling").basis.found.number
    page = visitor.get(f"/d/{demo}/graph/{study}/?measure=vertices&to=56000")
    model, *figures = keyed(demo, "forecasts", "files", "model value lowest highest", measure="vertices", to=512)[512]
    said = re.fullmatch(
        rf"For 512 files, the forecast of sites is (\S+), by the model “{model.lower()}”\. Allowing for the draw of "
        r"files and the errors of back-tests, it is (\S+) to (\S+)\. The values beyond 512 files are untested, and may "
        r"be far off\.",
        text_of(page, "#forecast"),
    )
    assert [float(text.replace(",", "")) for text in said.groups()] == pytest.approx(figures, rel=0.005)
    assert table_lines(page, f"Forecast of sites: {model.lower()}")[5][-3:] == ["–", "–", "no"]
    assert "Quadratic in log-log space" in text_of(page, "#results > details.fold:not([open])")


def test_a_small_sample_says_that_its_bow_tie_and_pagerank_mean_little(visitor, web_sample):
    page = visitor.get(f"/d/{web_sample}/graph/{run_study(web_sample, sizes='1,2,4,8,16').pk}/")
    assert "at 16 files the core holds 0.252% of the domains, against 39.4% in" in text_of(page)
    thin = [row for row in select(web_sample, "domains").rows(20) if row["in_degree"] < 5]
    doubt = (
        f"too small for PageRank to mean much: {len(thin)} of the top 20 have links from fewer than 5 sites, and "
        "accelerate-academy.de is number 7 with 1 linking site."
    )
    overview = visitor.get(f"/d/{web_sample}/graph/")
    assert (doubt in text_of(page), doubt in text_of(overview)) == (True, True)
    assert [line[0] for line in table_lines(overview, "Top domains") if line[-1] == "thin"] == [thin[0]["domain"]]
    said = [text_of(visitor.get(f"/d/{web_sample}/domains/{site}/")) for site in (thin[0]["domain"], "facebook.com")]
    assert ["This is a top rank that rests on fewer than 5 linking domains." in text for text in said] == [True, False]


def test_a_sample_that_is_large_enough_is_not_doubted():
    assert doubt_bow_tie(19.7, "domain", 512) == doubt_bow_tie(2.6, "host", 512) == ""
    assert doubt_pagerank([{"site": "a.com", "rank": 1, "in_degree": 5}]) == ""


def test_the_real_cores_are_those_that_common_crawl_published(reference_data):
    for level, share in REAL_CORE_SHARES.items():
        with (reference_data / "indexes" / f"webgraph-stats.{level}.tsv").open() as file:
            releases = {row["release"]: row for row in csv.DictReader(file, delimiter="\t")}
        assert share == round(float(releases["cc-main-2020-feb-mar-may"]["percmaxscc"]), 1)


def test_the_page_says_whether_the_degrees_are_a_power_law(visitor, web_sample):
    study = run_study(web_sample, sizes="1,2,4,8,16").pk
    page, fits = visitor.get(f"/d/{web_sample}/graph/{study}/"), rows(web_sample, "degree-fits", study=study)
    into, out = table_lines(page, "Is it a power law?")
    assert into == [
        "no power law",
        "Among the sites with the most incoming links, their number follows no power law. "
        "The closest has the exponent 3.04, for the 11,432 "
        "sites with 1 to 1,350 links. Chance hardly explains how far they lie from it (p < 0.01). "
        "A log-normal fits better (p < 0.01).",
    ]
    assert (out[0], "A log-normal fits about as well" in out[1]) == ("plausible", True)
    start = next(point for point in chart_data(page, "degree-distribution")["points"] if point["dashed"])
    assert (start["x"], start["y"]) == pytest.approx((fits[0]["cut_off"], 100 * fits[0]["tail_vertices"] / 13_075))
