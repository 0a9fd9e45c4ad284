"""The home page: which dataset answers each question, and which datasets it lists."""

import re

import pytest
from selectolax.lexbor import LexborHTMLParser

from explorer.web.home import ON_HOME_PAGE
from ingest.kinds.offers import Question
from ingest.models import Dataset
from studies.versions.changes import reindex
from tests.support.in_process import build_of, cut, ingest, run_study, work_on
from tests.support.many_datasets import copies_of
from tests.support.pages import chart_data, link_named, text_of

ASKED = [Question.LINKS, Question.SHARING, Question.GROWTH, Question.SCRIPTS]


def answers(page):
    """By question, the dataset that answers it and its chart."""
    found = {}
    for section in LexborHTMLParser(page.text).css(".question"):
        link, chart = section.css_first(".onward"), section.css_first("[data-chart]")
        found[section.css_first("h2").text()] = link and (
            link.text().removeprefix("Explore "),
            chart and chart.attributes["data-chart"],
        )
    return found


def listed(page):
    return [link.text() for link in LexborHTMLParser(page.text).css(".cards h3 a")]


def test_the_demo_answers_until_there_is_real_data_and_then_steps_back(demo, imported, name, visitor, only_these):
    only_these(demo)
    copies_of(demo, [f"{name}-year-{number}" for number in range(ON_HOME_PAGE + 1)])
    home = visitor.get("/")
    charts = ["chord", "shared-chord", "growth", "top-libraries"]
    assert answers(home) == {question: (demo, chart) for question, chart in zip(ASKED, charts, strict=True)}
    assert "These charts are of a synthetic demo" in text_of(home)

    copies_of(imported, [f"{name}-pairs"])
    home = visitor.get("/")
    assert answers(home) == dict.fromkeys(ASKED) | {Question.LINKS: (f"{name}-pairs", "chord")}
    assert listed(home) == [f"{name}-pairs"]
    assert "What do sites run? No dataset here answers this yet. The quickest way is A quick sample" in text_of(home)
    assert "synthetic" not in text_of(home)


def test_the_newest_with_enough_answers_and_the_whole_web_before_a_part(demo, empty, name, visitor, only_these):
    only_these()
    copies_of(demo, [f"{name}-older", f"{name}-newer"], synthetic=False)
    copies_of(empty, [f"{name}-empty"])
    cut(f"{name}-part", Dataset.objects.get(name=demo), suffix="de")
    Dataset.objects.filter(name=f"{name}-part").update(synthetic=False, public=True)
    shown = answers(visitor.get("/"))
    assert [shown[question][0] for question in (Question.LINKS, Question.SCRIPTS)] == [f"{name}-newer"] * 2


@pytest.mark.parametrize(
    ("dataset", "chart"), [("babel", "chord"), ("demo", "shared-chord"), ("demo", "top-libraries")]
)
def test_explore_opens_the_chart_that_the_home_page_showed(visitor, only_these, request, dataset, chart):
    only_these(request.getfixturevalue(dataset))
    home = visitor.get("/")
    section = next(one for one in LexborHTMLParser(home.text).css(".question") if one.css(f"[data-chart={chart}]"))
    opened = visitor.get(section.css_first(".onward").attributes["href"], follow=True)
    assert chart_data(opened, chart) == chart_data(home, chart)


def test_datasets_stand_by_title_and_a_series_is_folded_into_its_latest(imported, name, visitor, only_these):
    only_these()
    for crawl in ("2024-51", "2026-30", "2025-47"):
        copies_of(imported, [f"{name}-{crawl}"], crawl=f"CC-MAIN-{crawl}")
    copies_of(imported, [f"{name}-z"], own_words={"title": "A study"})
    copies_of(imported, [f"{name}-a"], own_words={"title": "zoo sites"})
    home = visitor.get("/")
    assert listed(home) == ["A study", f"{name}-2026-30", "zoo sites"]
    assert text_of(home, ".cards details") == (
        f"2 earlier datasets of the series {name} {name}-2025-47 {name}-2024-51 The trend"
    )
    assert link_named(home, "The trend") == f"/d/{name}-2026-30/compare/?with={name}-2024-51,{name}-2025-47"
    assert answers(home)[Question.LINKS][0] == f"{name}-2026-30"  # which was not made last

    copies_of(imported, [name], crawl="CC-MAIN-2026-51")
    assert listed(visitor.get("/")) == ["A study", name, f"{name}-2026-30", "zoo sites"]


def test_statistics_and_a_domain_graph_add_their_own_questions(statistics, two_releases, visitor, only_these):
    only_these(statistics, newer := two_releases[0])
    assert answers(visitor.get("/")) == dict.fromkeys(ASKED) | {
        Question.SIZES: (statistics, "language-timeline"),
        Question.DOMAIN: (newer, "whole-degree-distribution"),
    }


@pytest.mark.slow
def test_a_study_still_answers_after_its_dataset_is_indexed_again(name, crawl_files, visitor, only_these):
    only_these()
    run_study(dataset := ingest(name, crawl_files))
    before = text_of(visitor.get("/"), ".questions")
    reindex(dataset)
    assert build_of(work_on(dataset)).version == 2
    home = visitor.get("/")
    assert answers(home)[Question.GROWTH] == (name, "growth")
    assert re.search(r"graph of 4 files had .+? links", before)[0] in text_of(home)
