"""The verdicts and charts of a scaling study, against the tables of what it measured."""

import re
from collections import Counter
from copy import deepcopy
from statistics import mean

import pytest

from studies.registry import CHARTS
from tests.support.in_process import build_of, rows, run_study

SET_UPS = [("1,2,3,4", 2, "domain"), ("1,4", 1, "host"), ("3,4", 3, "domain")]
REPEATS = "The mean over the repeats, with their range shaded."


@pytest.fixture(scope="module", params=range(len(SET_UPS)))
def study(request, crawls):
    sizes, repeats, level = SET_UPS[request.param]
    return run_study(list(crawls)[request.param], sizes=sizes, repeats=repeats, level=level, seed=request.param)


def table(study, name, **values):
    return rows(study.build.dataset, name, study=study.pk, **values)


def draw(study, chart, **values):
    return CHARTS[chart].draw(CHARTS[chart].select(build_of(study.build.dataset), values | {"study": str(study.pk)}))


def means(study, column):
    measured = table(study, "scaling")
    return {n: mean(row[column] for row in measured if row["files"] == n) for n in study.request["sizes"]}


def figures(sentence):
    return [float(text.replace(",", "")) for text in re.findall(r"\d[\d,]*(?:\.\d+)?", sentence.partition(" (1, ")[0])]


def size_classes(study, files):
    counts = Counter()
    for row in table(study, "community-sizes"):
        counts[(row["size"] - 1).bit_length()] += row["communities"] * (row["files"] == files)
    return Counter({size_class: 100 * count / counts.total() for size_class, count in counts.items()})


def test_each_hypothesis_quotes_the_size_that_differs_most_and_is_judged_by_it(study):
    first, *later = study.request["sizes"]
    weak, strong = means(study, "weak_components"), means(study, "strong_components")

    def growth(column):
        count = means(study, column)
        linear = {n: count[first] * n / first for n in later}
        return {n: (100 * abs(count[n] / linear[n] - 1), [count[first], first, count[n], n, linear[n]]) for n in later}

    def components(n):
        change = 100 * max(abs(count[n] / count[first] - 1) for count in (weak, strong))
        return change, [first, n, weak[first], weak[n], strong[first], strong[n]]

    def communities(n):
        before, after = size_classes(study, first), size_classes(study, n)
        return (after - before).total(), [first, n, before[0], after[0]]

    expected = [growth("vertices"), growth("edges"), *({n: of(n) for n in later} for of in (components, communities))]
    for row, by_size in zip(table(study, "hypotheses")[:4], expected, strict=True):
        largest = max(gap for gap, _ in by_size.values())
        worst = [[*quoted, gap] for gap, quoted in by_size.values() if gap == pytest.approx(largest)]
        assert figures(row["sentence"])[: len(worst[0])] in [pytest.approx(one, abs=0.051) for one in worst]
        assert row["verdict"] == ("holds" if round(largest, 9) <= 10 else "does not hold")


def test_the_verdicts_on_growth_quote_the_ends_of_their_tables(study):
    ends, degrees = (study.request["sizes"][0], study.request["sizes"][-1]), table(study, "degrees")

    def linked(direction, files):
        sample = (row for row in degrees if (row["files"], row["direction"]) == (files, direction))
        return [row["degree"] for row in sample if row["degree"] for _ in range(row["vertices"])]

    expected = [([mean(linked(way, n)) for n in ends], [max(linked(way, n)) for n in ends]) for way in ("in", "out")]
    expected.append(([means(study, "communities")[n] for n in ends], []))
    for row, ((before, after), highest) in zip(table(study, "hypotheses")[4:], expected, strict=True):
        rise = 100 * (after / before - 1)
        assert figures(row["sentence"]) == pytest.approx([*ends, before, after, abs(rise), 10, *highest], abs=0.051)
        assert row["verdict"] == ("holds" if round(rise, 9) > 10 else "does not hold")


def test_the_diameter_is_drawn_from_its_table_and_that_from_the_counted_pairs(study):
    measured, counts = table(study, "distances"), table(study, "distance-counts")
    for row in measured:
        own = [one for one in counts if (one["files"], one["repeat"]) == (row["files"], row["repeat"])]
        pairs = [one["distance"] for one in own for _ in range(one["pairs"])]
        assert len(pairs) == row["sources"] * (row["largest_weak"] - 1)
        assert (row["mean_distance"], row["longest_distance"]) == pytest.approx((mean(pairs), max(pairs)))
    for point in draw(study, "diameter").data["points"]:
        column = point["series"].lower().replace(" ", "_")
        assert point["y"] == pytest.approx(mean(row[column] for row in measured if row["files"] == point["x"]))


def test_the_bow_tie_draws_shares_of_its_table_and_says_if_they_are_means(study):
    drawing, measured = draw(study, "bow-tie"), table(study, "scaling")
    assert len(drawing.data["points"]) == 4 * len(study.request["sizes"])
    for point in drawing.data["points"]:
        column = f"bow_tie_{point['series'].partition(':')[0].lower()}"
        shares = [100 * row[column] / row["vertices"] for row in measured if row["files"] == point["x"]]
        assert (point["y"], point["low"], point["high"]) == pytest.approx((mean(shares), min(shares), max(shares)))
    assert all(row["bow_tie_core"] == row["largest_strong"] for row in measured)
    for chart in ("bow-tie", "overlap", "growth"):
        assert (REPEATS in draw(study, chart).note) == (study.repeats > 1), chart


@pytest.mark.parametrize("direction", ["in", "out"])
def test_a_degree_curve_gives_the_share_with_at_least_so_many_links(study, direction):
    drawing, degrees = draw(study, "degree-distribution", direction=direction), table(study, "degrees")
    assert drawing.title == f"Sites by their number of links {direction}"
    measured = [point for point in drawing.data["points"] if not point["dashed"]]
    assert {point["series"].split()[0] for point in measured} == set(map(str, study.request["sizes"]))
    for point in measured:
        files, share, least = figures(point["tip"])
        sample = [row for row in degrees if (row["files"], row["direction"]) == (files, direction)]
        having = sum(row["vertices"] for row in sample if row["degree"] >= least)
        assert point["y"] == pytest.approx(100 * having / sum(row["vertices"] for row in sample))
        assert (share, least) == (pytest.approx(point["y"], abs=0.051), point["x"])


def test_a_distribution_says_when_it_leaves_out_sizes(study, monkeypatch):
    monkeypatch.setattr("studies.graph.scaling.charts._SIZES_COMPARED", 3)
    for chart, marks in (("degree-distribution", "points"), ("community-histogram", "bars")):
        drawing = draw(study, chart)
        drawn, measured = (
            len({mark["series"] for mark in drawing.data[marks] if mark["tip"]}),
            len(study.request["sizes"]),
        )
        assert re.findall(r"Drawn: (\d) of (\d) sizes", drawing.note) == [("3", "4")] * (drawn < measured)


@pytest.mark.parametrize("measure", ["in_degree", "out_degree", "pagerank"])
def test_traces_follow_the_leaders_that_their_caption_describes(study, measure):
    drawing, placings = draw(study, "site-traces", measure=measure), table(study, "top-sites", measure=measure)
    largest = [row for row in placings if (row["files"], row["repeat"]) == (study.request["sizes"][-1], 1)]
    leaders = [row["site"] for row in sorted(largest, key=lambda row: (-row["value"], row["site"]))[:8]]
    values = {
        (site, n): sum(row["value"] for row in placings if (row["site"], row["files"]) == (site, n)) / study.repeats
        for site in leaders
        for n in study.request["sizes"]
    }
    drawn = {(point["series"], point["x"]): point["y"] for point in drawing.data["points"]}
    assert drawn == pytest.approx({key: value for key, value in values.items() if value})
    assert ("are left out" in drawing.note) == (0 in values.values())


def test_nearly_all_vertices_are_not_said_to_be_all(study):
    chart = CHARTS["degree-distribution"]
    selection = chart.select(build_of(study.build.dataset), {"study": str(study.pk)})
    vars(selection.basis)["measurements"] = deepcopy(selection.basis.measurements)  # which all readers share
    for measurement in selection.basis.measurements:
        measurement.distributions["in_degree"] = [[0, 1], [1, 9999]]
    assert ">99.9% of sites" in chart.draw(selection).data["points"][0]["tip"]
