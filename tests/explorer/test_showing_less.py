"""Findings are short and dated, each table is listed under one page, and charts open on what can be read."""

import re
from collections import Counter
from urllib.parse import urlsplit

import pytest
from django.urls import resolve
from selectolax.lexbor import LexborHTMLParser

from ingest.models import Dataset
from studies.languages.families import by_family
from studies.registry import CHARTS, STUDIES
from studies.scripts.pages.search import SEARCHES
from studies.tables.description import dated
from tests.support.in_process import build_of, cut, ingest, rows, select
from tests.support.manifests import changed_manifest, stored_manifest
from tests.support.pages import chart_data, link_named, text_of

PAGES = [
    "languages/",
    "languages/de/",
    "languages/de/en/",
    "suffixes/",
    "census/",
    "census/de/en/",
    "graph/",
    "domains/facebook.com/",
    "types/",
    "scripts/",
    "scripts/?language=de",
    "scripts/library/?library=jQuery",
    "scripts/libraries/?having=jQuery",
    "scripts/trust/",
    "scripts/sites/?library=jQuery",
    "groups/",
]


@pytest.mark.parametrize("path", ["", *PAGES])
def test_a_finding_is_two_sentences_at_most_with_its_date_and_a_figure(visitor, demo, path):
    findings = LexborHTMLParser(visitor.get(f"/d/{demo}/{path}", follow=True).text).css(".finding")
    assert findings
    for finding in findings:
        finding.strip_tags(["small", "a"])
        text = " ".join(finding.text().split())
        assert re.match(r"In (\w+ and )?\w+ 2025, .*\d|No crawled host has a known type", text), text
        assert len(re.split(r"(?<=\.) ", text)) <= 2, text
        assert "interval" not in text


@pytest.mark.parametrize(
    ("first", "last", "said"),
    [
        ("2024-03-02", "2024-03-30", "In March 2024, it rained."),
        ("2024-03-28", "2024-04-09", "In March and April 2024, it rained."),
        ("2024-03-28", "2024-05-01", "In 2024, it rained."),
        ("2015-12-31", "2016-01-01", "From 2015 to 2016, it rained."),
        ("2012", "2012", "In 2012, it rained."),
        (None, None, "It rained."),
    ],
)
def test_a_date_is_as_exact_as_the_data(imported, first, last, said):
    provenance = stored_manifest(imported)["provenance"] | {"captured_from": first, "captured_until": last}
    with changed_manifest(imported, provenance=provenance):
        assert dated(build_of(imported), "it rained") == said


def listed_under(visitor, name):
    """Each table, with the number of pages that list it. They are found by following the tabs."""
    overview, found = LexborHTMLParser(visitor.get(f"/d/{name}/").text), Counter()
    paths = {link.attributes["href"] for link in overview.css(".tabs a")}
    if f"/d/{name}/scripts/" in paths:
        paths |= {f"/d/{name}/scripts/{part}" for part in ("libraries/", "trust/", "sites/", "risk/")}
        paths.add(f"/d/{name}/scripts/library/?library=jQuery")
    for path in paths:
        for link in LexborHTMLParser(visitor.get(path, follow=True).text).css("#tables a"):
            found[resolve(urlsplit(link.attributes["href"]).path).kwargs["table"]] += 1
    return found


@pytest.mark.parametrize("dataset", ["demo", "imported", "web_graph", "census", "two_releases"])
def test_each_table_is_listed_under_exactly_one_page(visitor, request, dataset):
    name = request.getfixturevalue(dataset)
    build = build_of(name := name[0] if dataset == "two_releases" else name)
    own = {one.name for study in STUDIES if not study.spans_datasets for one in study.all_tables if one.is_in(build)}
    _, *behind_a_switch = (table.name for table in SEARCHES.members.values())
    assert listed_under(visitor, name) == dict.fromkeys(own - {*behind_a_switch}, 1)


def test_the_six_tables_of_the_searches_are_one_with_switches(visitor, demo):
    page, reached = visitor.get(f"/d/{demo}/tables/library-search/?having=jQuery"), []
    for label in ("Example pages", "All pages", "Files", "Example pages", "What else they load", "Libraries"):
        page = visitor.get(url := link_named(page, label))
        assert text_of(page, "h1") == "Search results"
        reached.append(url.removeprefix(f"/d/{demo}/tables/"))
    assert reached == [
        *("library-examples/?having=jQuery", "library-pages/?having=jQuery"),
        *("file-pages/", "file-examples/", "file-search/", "library-search/"),
    ]


def test_a_search_shows_one_of_its_three_tables_at_a_time(visitor, demo):
    page = visitor.get(f"/d/{demo}/scripts/libraries/?having=jQuery&lacking=React")
    for label in ("Example pages", "All pages", "What else they load"):
        page = visitor.get(link_named(page, label))
        assert [one.text() for one in LexborHTMLParser(page.text).css(".listing h2")] == [label]
        assert "jQuery but not React" in text_of(page, "#finding")
    assert visitor.get(f"/d/{demo}/scripts/libraries/?show=all").status_code == 400


def first_chart(page):
    return LexborHTMLParser(page.text).css_first("[data-chart]").attributes["data-chart"]


def test_a_dataset_of_one_language_opens_on_bars(visitor, demo, name):
    cut(name, Dataset.objects.get(name=demo), language="de")
    for path in ("", "languages/", "report.html"):
        page = visitor.get(f"/d/{name}/{path}", follow=True)
        assert first_chart(page) == "language-partners"
        assert "Whom German links to" in text_of(page)
    assert first_chart(visitor.get(f"/d/{demo}/languages/", follow=True)) == "chord"


def test_an_overviews_chord_is_of_links_between_languages_however_few(visitor, name, crawl_files):
    ingest(name, crawl_files)
    assert visitor.get(f"/d/{name}/languages/").url.endswith("?same=1")
    ribbons = chart_data(visitor.get(f"/d/{name}/"), "chord")["ribbons"]
    assert {ribbon["source"] == ribbon["target"] for ribbon in ribbons} == {False}


def test_families_come_by_their_first_member_and_lone_languages_last():
    assert by_family(["ja", "cs", "en", "xx", "zh-TW", "sk", "ru", "de", "zh-CN", "fi"]) == {
        "Slavic": ["ru", "cs", "sk"],
        "Germanic": ["en", "de"],
        "Sino-Tibetan": ["zh-TW", "zh-CN"],
        "Others": ["ja", "xx", "fi"],
    }


def test_babels_matrix_is_quiet_under_one_percent_and_shows_its_families(babel):
    matrix = CHARTS["language-matrix"]
    drawing = matrix.draw(matrix.select(build_of(babel), {"same": "0"}))
    assert len(drawing.data["cells"]) == select(babel, "language-pairs", same="0").count()
    assert sum(bool(cell["text"]) for cell in drawing.data["cells"]) == len(
        rows(babel, "language-pairs", same=0, min_share=1)
    )
    assert drawing.signals["rows"][:7] == ["English", "Afrikaans", "Dutch", "German", "Danish", "Norwegian", "Swedish"]
    assert [group["name"] for group in drawing.data["row_groups"]][:3] == ["Germanic", "Romance", "Slavic"]
