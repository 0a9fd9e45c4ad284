"""Each line chart: its points, read off its axis, are its table's figures, and it looks as its snapshot does."""

from statistics import mean

import pytest

from tests.support.in_process import rows
from tests.support.pictures import Picture, position

SIZES = (1, 2, 4, 8, 16)


def assert_points(picture, values, logarithmic=False):
    read = [picture.value_at(position(point)[1], logarithmic) for point in picture.marks()]
    assert len(values) > 3
    assert read == pytest.approx(values, rel=1e-3, abs=1e-3)
    picture.assert_is_as_reviewed()


def means(found, value, sizes=SIZES):
    return [mean(value(row) for row in found if row["files"] == files) for files in sizes]


def test_growth(demo):
    measured = means(rows(demo, "scaling"), lambda row: row["edges"])
    forecast = [row["value"] for row in rows(demo, "forecasts", measure="edges", to=256)]
    assert_points(Picture(demo, "growth", measure="edges", to=256), measured + forecast, logarithmic=True)


def test_overlap(demo):
    found = rows(demo, "scaling")
    sites = means(found, lambda row: row["new_vertex_share"], SIZES[1:])
    assert_points(Picture(demo, "overlap"), sites + means(found, lambda row: row["new_edge_share"], SIZES[1:]))


def test_bow_tie(demo):
    found, values = rows(demo, "scaling"), []
    for part in ("core", "in", "out", "rest"):
        values += means(found, lambda row, part=part: 100 * row[f"bow_tie_{part}"] / row["vertices"])
    assert_points(Picture(demo, "bow-tie"), values)


def test_diameter(demo):
    found = rows(demo, "distances")
    values = means(found, lambda row: row["effective_diameter"]) + means(found, lambda row: row["mean_distance"])
    assert_points(Picture(demo, "diameter"), values)


def test_rank_agreement(demo):
    found = rows(demo, "rank-agreement", top=20)
    values = means(found, lambda row: row["found"]) + means(found, lambda row: row["overlap"])
    assert_points(Picture(demo, "rank-agreement", top=20), values)
    picture = Picture(demo, "rank-agreement", top=20, show="correlation")
    read = [picture.value_at(position(point)[1]) for point in picture.marks()]
    assert read == pytest.approx(means(found, lambda row: row["correlation"]), abs=1e-3)


def test_degree_distribution(demo):
    values = []
    for files in SIZES:
        found = [row for row in rows(demo, "degrees", direction="in") if row["files"] == files]
        tails = [sum(row["vertices"] for row in found if row["degree"] >= 2**power) for power in range(20)]
        values += [100 * tail / sum(row["vertices"] for row in found) for tail in tails if tail]
    assert_points(Picture(demo, "degree-distribution"), values, logarithmic=True)


def test_the_degrees_of_a_whole_graph_and_a_sample(two_releases, demo):
    values = []
    for dataset in (two_releases[0], demo):
        degrees = [row["in_degree"] for row in rows(dataset, "domains")]
        tails = [sum(degree >= 2**power for degree in degrees) for power in range(20)]
        values += [100 * tail / len(degrees) for tail in tails if tail]
    assert_points(Picture(two_releases[0], "whole-degree-distribution", other=demo), values, logarithmic=True)


def test_site_traces(demo):
    found = rows(demo, "top-sites", measure="in_degree")
    leaders = [row["site"] for row in found if (row["files"], row["repeat"]) == (16, 1)][:8]
    totals = [
        sum(row["value"] for row in found if (row["site"], row["files"]) == (site, files))
        for site in leaders
        for files in SIZES
    ]
    picture = Picture(demo, "site-traces", measure="in_degree")
    assert_points(picture, [total / 2 for total in totals if total], logarithmic=True)  # of two repeats


@pytest.mark.usefixtures("years")
def test_language_trend():
    values = {"with": "spring,autumn", "source": "de"}
    flows = [row for row in rows("frost", "trend-language-pairs", **values) if row["target"] != "de"]
    shares = [row["pair_share"] for row in flows if row["dataset"] != "spring"]  # which has no German links
    assert_points(Picture("frost", "language-trend", **values), shares)


@pytest.mark.usefixtures("years")
def test_library_trend():
    values = {"with": "spring,autumn"}
    first_six = rows("frost", "trend-libraries", **values)[: 6 * 3]
    assert_points(Picture("frost", "library-trend", **values), [row["page_share"] for row in first_six])


def test_language_timeline(statistics):
    shares = [row["share"] for code in ("de", "fr") for row in rows(statistics, "language-history", language=code)]
    assert_points(Picture(statistics, "language-timeline", language="de,fr"), shares)


@pytest.mark.parametrize(
    ("chart", "table", "share"),
    [("size-trend", "trend-language-sizes", "page_share"), ("shared-trend", "trend-shared-sites", "domain_share")],
)
def test_a_trend_of_censuses(censuses, chart, table, share):
    first_six = rows(censuses[0], table, **{"with": censuses[1]})[: 6 * 2]
    assert_points(Picture(censuses[0], chart, **{"with": censuses[1]}), [row[share] for row in first_six])
