"""Two datasets are made differently only in what a figure is made from."""

import re

import pytest

from ingest.formats.page import PAGE_TABLE_VERSION, Page
from ingest.recipes.relations import OF_PAGES, PAGE_TABLES, RELATIONS
from studies.builds.plan import make_plan
from studies.registry import TABLES, definitions
from studies.series.basis import Trending, open_trend
from studies.series.differences import compare_methods, differences
from studies.series.study import TOPICS
from studies.versions.chosen_lists import all_lists
from tests.support.in_process import build_of, cut, rows
from tests.support.manifests import made_otherwise

LINKS, LIBRARIES, PARTIES = "language-pairs", "libraries", "third-parties"
READER = "version of the reader"


@pytest.mark.usefixtures("years")
@pytest.mark.parametrize(
    ("change", "aspect", "moved"),
    [
        ({"manifest": {"page_table_versions": [3]}}, READER, {LIBRARIES, PARTIES}),
        ({"manifest": {"page_table_versions": [3, PAGE_TABLE_VERSION]}}, READER, {LIBRARIES, PARTIES}),
        ({"manifest": {"page_table_versions": [2]}}, READER, {LINKS, LIBRARIES, PARTIES}),
        ({"detector": "CLD2"}, "language detector", {LINKS}),
        ({"directory": "hosts.csv"}, "language directory", {LINKS}),
        ({"platform_list": "another"}, "platform list", {LINKS}),
        ({"library_rules": "others"}, "library rules", {LIBRARIES, PARTIES}),
        ({"owner_list": "another"}, "owner list", {PARTIES}),
        ({"suffix_list": "another"}, "public suffix list", {LINKS, LIBRARIES, PARTIES}),
        ({"advisories": "newer", "type_model": "newer"}, None, set()),
    ],
)
def test_a_change_marks_only_the_figures_that_it_can_move(change, aspect, moved):
    with made_otherwise("frost", **change):
        points = open_trend(build_of("frost"), Trending(("autumn", "spring"))).points
        for table in (LINKS, LIBRARIES, PARTIES):
            found = {label: [*one] for label, one in compare_methods(points, [TABLES[table]]).departures.items()}
            assert found == ({"frost": [aspect]} if table in moved else {}), table


def test_wat_files_have_no_markup_in_any_version_but_gain_third_parties(known):
    newer = build_of(known[2])
    assert newer.manifest
    with made_otherwise(known[2], {"page_table_versions": [3]}):
        found = [differences(build_of(known[2]), newer, [TABLES[table]]) for table in (LIBRARIES, PARTIES)]
    assert found == [{}, {READER: f"3 against {PAGE_TABLE_VERSION}"}]


@pytest.mark.slow
@pytest.mark.usefixtures("years")
def test_the_detector_that_chose_a_slices_pages_moves_its_libraries(name):
    before = build_of(cut(name, build_of("frost").dataset, language="de"))
    assert before.manifest
    with made_otherwise(name, detector="CLD2"):
        assert [*differences(build_of(name), before, [TABLES[LIBRARIES]])] == ["language detector"]


@pytest.mark.usefixtures("years")
def test_a_trend_of_versions_that_do_not_say_what_a_table_is_made_from_keeps_its_cells():
    def cells():
        return {row["made_differently"] for row in rows("frost", "trend-language-pairs", **{"with": "autumn"})}

    with made_otherwise("autumn", {"made_from": {}}, library_rules="others", owner_list="older"):
        assert cells() == {None}
        with made_otherwise("frost", {"made_from": {}}):
            assert cells() == {None, "library rules"}


def facts_read_for(product):
    """By the names in the SQL that reads the page tables on the way to it."""
    wanted, words = set(), set()
    for one in reversed(make_plan(definitions().products, OF_PAGES, {product}, {}).products):
        if one.short_name == product or one.name in wanted:
            wanted.update(one.reads)
            words.update(re.findall(r"\w+", re.sub("--.*", "", one.sql)) if PAGE_TABLES in one.reads else ())
    return words & set(Page._fields)


@pytest.mark.parametrize(
    ("table", "only_carried"),
    [
        (LINKS, {"traits"}),  # for the types of hosts
        (LIBRARIES, {"language"}),  # to narrow by
        (PARTIES, {"language", "markers", "traits"}),
    ],
)
def test_a_table_declares_each_page_fact_that_its_products_count(table, only_carried):
    declared, read = set(TABLES[table].made_from), facts_read_for(table.replace("-", "_"))
    assert read - {"url", "host", "domain", "captured", "invalid_links"} - only_carried == declared & set(Page._fields)
    assert declared <= {*Page._fields, *RELATIONS, *(one.name for one in all_lists())}


def test_every_topic_says_what_it_is_made_from():
    assert {topic.own_table.name for topic in TOPICS} <= definitions().made_from.keys()
