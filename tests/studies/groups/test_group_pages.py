"""What the page of groups says, where it leads, and that a list's words stay text."""

import io
import json
import zipfile
from dataclasses import replace

import msgspec
import pyarrow.parquet as pq
import pytest

import crawl_atlas
from ingest.formats.site_lists import ListColumns
from ingest.formats.type_names import ESTIMATE
from studies.groups.findings import headline
from studies.groups.tables import GROUPS
from studies.tables.only import write_only
from studies.tables.parameters import ParameterError
from studies.tables.selection import Selection
from tests.support.archives import gzipped, response
from tests.support.in_process import body_of, build_of, cut, export, ingest, parse_csv, rows, select, write_files
from tests.support.packs import open_as, pack_of
from tests.support.pages import chart_data, in_view, link_named, table_lines, text_of

SITES = [f"s{number:03}.org" for number in range(200)]
TRACKED, DATE = SITES[:20], "2024-05-06T07:08:09Z"
ODD = [
    '=a"; DROP TABLE x; --',
    "<img src=x>",
    "-a",
    "b: c, d",
    "$group {0}",
    "site_id",
    "cells",
    "pages_low",
    "Größe",
]
COLUMNS = {
    "Name": SITES,
    "Country": ["Germany"] * 18 + ["France"] * 12 + ["Germany"] * 2 + ["Malta"] * 4 + ["Spain"] * 160 + [None] * 4,
    "Close": ["a"] * 4 + [None] * 15 + ["b"] * 7 + ["a"] * 2 + [None] * 172,
    "Small": ["rest"] * 2 + ["many"] * 48 + ["few"] * 5 + ["rest"] * 145,
    "Gaps": ["(Blank)", None] * 100,
    "Even": ["a", "b"] * 100,
    "Many": ["top"] * 5 + [f"g{number % 32}" for number in range(195)],
    **{heading: [heading] * 100 + ["plain"] * 100 for heading in ODD},
}


@pytest.fixture(scope="module")
def bodies(tmp_path_factory):
    tag = '<script src="https://www.google-analytics.com/ga.js"></script>'
    records = (response(tag * (one in TRACKED) + "<p>", f"https://{one}/", date=DATE) for one in SITES)
    whole = ingest("all-bodies", write_files(tmp_path_factory.mktemp("bodies"), {"a.warc.gz": gzipped(records)}))
    cells = {site: list(values) for site, *values in zip(SITES, *COLUMNS.values(), strict=True)}
    cells["gone.org"] = [None, "Germany", *[None] * (len(COLUMNS) - 2)]
    listed = cut("bodies", whole, domains=sorted(cells), columns=ListColumns(list(COLUMNS), cells))
    yield listed.name
    listed.delete()
    whole.delete()


def said(name, **asked):
    return headline(select(name, "groups", **{"owner": "Google"} | asked))


def test_the_page_opens_on_tracking_by_the_first_column_that_makes_groups(bodies, visitor):
    page = visitor.get(f"/d/{bodies}/groups/")
    assert text_of(page, "#finding") == (
        "In May 2024, 20 of 200 sites (10.0%) were seen to load tracking. By “Country”, where it is known, among "
        "groups of 5 sites or more, the share was highest for “Germany”, with 18 of 20 sites (90.0%), and lowest for "
        "“Spain”, "
        "with 0 of 160 sites (0.0%). That is as counted, for the whole list. For other sites like these, the gap is a "
        "difference: it is too large for chance, even allowing for the 3 pairs of groups. The shares leave out 1 site "
        "that was not read."
    )
    assert [(bar["label"], bar["text"]) for bar in chart_data(page, "group-shares")["bars"]] == [
        ("Germany", "90.0%: 18 of 20 sites"),
        ("France", "16.7%: 2 of 12 sites"),
        ("Spain", "0.0%: 0 of 160 sites"),
        ("Malta", "0.0%: 0 of 4 sites, thin"),
        ("(blank)", "0.0%: 0 of 4 sites, thin"),
    ]
    assert "without the 1 that was not" in in_view(page, "figure")


@pytest.mark.parametrize(
    ("asked", "words"),
    [
        ({"by": "close"}, "4 of 6 sites (66.7%), and lowest for “b”, with 1 of 7 sites (14.3%)."),
        ({"by": "close"}, "For other sites like these, the gap could be chance."),
        ({"by": "many"}, "and lowest for “g15”, with 0 of 6 sites (0.0%) and tied with 16 other groups."),
        ({"by": "even"}, "By “Even”, each has the same share: 10.0%."),
        ({"by": "name"}, "By “Name”, no group has 5 sites or more, so there are too few to compare."),
        ({"by": "suffix"}, "By suffix, only one group has 5 sites or more"),
        ({"owner": "", "host": "google-analytcs.com"}, "Did you mean"),
        ({"library": "react"}, "No site was seen to load something from Google and load React, out of 200."),
    ],
)
def test_a_headline_says_no_more_than_the_counts_allow(bodies, asked, words):
    assert words in said(bodies, **asked)


def test_small_groups_at_the_ends_hide_no_difference_between_large_ones(bodies):
    assert (
        "lowest for “few”, with 0 of 5 sites (0.0%).\nThat is as counted, for the whole list. For other sites like "
        "these, the gap could be chance, allowing for the 3 pairs of groups. But that between “many”, with 18 of 48 "
        "sites (37.5%), and “rest”, with 2 of 147 sites (1.4%), is too large for chance."
    ) in said(bodies, by="small")
    assert "But that between" not in said(bodies, by="close") + said(bodies, by="country")


def test_a_cell_that_says_blank_is_blank(bodies):
    assert [(row["group"], row["sites"]) for row in rows(bodies, "groups", by="gaps")] == [(None, 200)]


def test_a_sample_is_not_stated_as_counted(bodies):
    build = build_of(bodies)
    sample = replace(build)
    vars(sample)["manifest"] = msgspec.structs.replace(build.manifest, is_sample=True)
    text = headline(Selection(GROUPS, sample, {"by": "close", "owner": "Google"}))
    assert "(14.3%).\nThat gap could be chance." in text
    assert "as counted" not in text


def test_the_best_ranked_of_a_list_are_not_called_the_whole_list(bodies):
    best, changed = replace(build := build_of(bodies)), msgspec.structs.replace
    origin, asked = build.manifest.provenance, build.manifest.request
    asked = changed(asked, values=asked.values | {"release": "one"})
    vars(best)["manifest"] = changed(build.manifest, provenance=changed(origin, sites="some"), request=asked)
    assert "as counted, for this dataset" in headline(Selection(GROUPS, best, {"by": "close", "owner": "Google"}))


def test_the_headlines_groups_are_drawn_however_small_and_the_cut_is_in_view(bodies, visitor):
    page = visitor.get(f"/d/{bodies}/groups/?by=many")
    assert "highest for “top”, with 5 of 5 sites" in text_of(page, "#finding")
    assert chart_data(page, "group-shares")["bars"][0]["label"] == "top"
    assert "the 30 largest of 34 groups, and the highest and the lowest" in in_view(page, "figure")


def test_a_bar_leads_to_its_sites_and_a_site_to_a_dated_page(bodies, visitor):
    for asked in ("", "?owner=google", "?library=google analytics", "?host=google-analytics.com"):
        bars = chart_data(visitor.get(f"/d/{bodies}/groups/{asked}"), "group-shares")["bars"]
        sites = visitor.get(bars[1]["link"])
        assert text_of(sites, "h1") == "Sites whose “Country” is “France”"
        assert [line[0] for line in table_lines(sites, "Sites")] == ["s018.org", "s019.org"]
        evidence = text_of(visitor.get(link_named(sites, "s019.org")), ".listing")
        assert "Where it was seen to load" in evidence
        assert "2024-05-06 https://s019.org/" in evidence
    assert len(table_lines(visitor.get(link_named(sites, "Not seen to")), "Sites")) == 10


def test_an_unread_site_and_a_stranger_are_not_shown_as_loading_nothing(bodies, visitor):
    assert "It was not read" in text_of(visitor.get(f"/d/{bodies}/groups/sites/gone.org/"))
    assert [visitor.get(f"/d/{bodies}/groups/sites/{name}/").status_code for name in ("else.org", "a b")] == [404, 404]


def test_a_language_is_taken_by_name_and_has_no_unread_sites(bodies, visitor):
    def page(**asked):
        return visitor.get(f"/d/{bodies}/groups/sites/", {"by": "language", **asked})

    assert text_of(page(group="french"), "h1") == "Sites whose language is French"
    assert [page(group=name).status_code for name in ("Frnch", "(blank)")] == [400, 400]
    assert (text_of(page(group="und"), ".finding")[:10], "Not read" in text_of(page(group="und"))) == (
        "200 sites.",
        False,
    )
    assert "in no such group" in text_of(page(group="und", which="unread"), ".finding")


def test_estimate_is_in_view_wherever_a_type_is(bodies, visitor):
    page = visitor.get(f"/d/{bodies}/groups/?by=type")
    assert ESTIMATE in text_of(page, "#finding")
    assert ESTIMATE in in_view(visitor.get(f"/d/{bodies}/group-shares/embed?by=type"), "figure")
    for path in ("sites/", "sites/s001.org/"):
        assert "estimated type" in in_view(visitor.get(f"/d/{bodies}/groups/{path}"), "main")


def test_what_was_never_read_is_not_in_this_data(bodies, visitor):
    assert {(row["rank"], row["vulnerable"]) for row in rows(bodies, "sites")} == {(None, None)}
    for asked, lack in [("by=Rank", "no ranks"), ("vulnerable=1", "no advisories")]:
        assert lack in text_of(visitor.get(f"/d/{bodies}/groups/?{asked}"))
        assert visitor.get(f"/d/{bodies}/groups.csv?{asked}").status_code == 404


@pytest.mark.parametrize(
    ("asked", "refusal"),
    [
        ({"by": "county"}, "one of “Name”, “Country”, .* language, suffix, type, rank"),
        ({"library": "jqery"}, "Did you mean jQuery"),
        ({"owner": "Gogle"}, "Did you mean Google"),
    ],
)
def test_a_misspelled_name_is_refused_since_no_sites_would_read_as_a_finding(bodies, asked, refusal):
    with pytest.raises(ParameterError, match=refusal):
        rows(bodies, "groups", **asked)


@pytest.mark.parametrize("heading", ODD)
def test_any_heading_groups_sorts_and_chooses_rows(bodies, visitor, heading):
    asked = {"library": "Google Analytics"}
    page = visitor.get(f"/d/{bodies}/groups/", {"by": heading, **asked})
    bar = chart_data(page, "group-shares")["bars"][0]
    assert (bar["label"], f"highest for “{heading}”" in text_of(page, "#finding")) == (heading, True)
    sites = visitor.get(bar["link"])
    assert (len(table_lines(sites, "Sites")), "<img src=x>" in page.text + sites.text) == (20, False)
    assert len(rows(bodies, "sites", only=write_only([(heading, heading)]))) == 100
    ends = [select(bodies, "sites", sort=sort).rows(1)[0][heading] for sort in (heading, f"-{heading}")]
    assert ends == sorted([heading, "plain"])


@pytest.mark.slow
def test_a_lists_words_stay_text_in_every_file(bodies, visitor, name, tmp_path):
    expected = rows(bodies, "sites")
    assert list(expected[0])[8:] == list(COLUMNS)
    saved = parse_csv(export(bodies, "sites"))[0]
    assert [saved[f"'{heading}"] for heading in (ODD[0], "-a")] == [f"'{ODD[0]}", "'-a"]
    assert json.loads(body_of(visitor.get(f"/d/{bodies}/sites.json")))["rows"] == expected
    with zipfile.ZipFile(io.BytesIO(body_of(visitor.get(f"/d/{bodies}/dataset.zip")))) as package:
        assert pq.read_table(package.open("sites.parquet")).to_pylist() == expected
    (tmp_path / "bodies.atlas").write_bytes(pack := pack_of(bodies))
    packed = crawl_atlas.open(tmp_path / "bodies.atlas")
    assert packed.table("sites").to_pylist() == packed.sql("FROM sites").to_pylist() == expected
    assert rows(open_as(name, pack, tmp_path).name, "sites") == expected
    assert "&lt;img src=x&gt;" in body_of(visitor.get(f"/d/{bodies}/group-shares.svg", {"by": ODD[1]})).decode()


@pytest.mark.slow
def test_the_report_and_the_overview_have_the_finding(bodies, visitor):
    for path in ("report.html", ""):
        assert "highest for “Germany”, with 18 of 20 sites" in body_of(visitor.get(f"/d/{bodies}/{path}")).decode()
