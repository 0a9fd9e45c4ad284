"""On real pages, the band of one draw of files holds the forecasts of other draws."""

import re
from itertools import permutations
from pathlib import Path
from statistics import mean, median

import pytest

from ingest.recipes.connections import connect
from studies.builds.runs import Run
from studies.graph.forecasts import findings
from studies.graph.forecasts.parameters import GROWTH_MEASURES
from studies.graph.forecasts.study_forecasts import study_forecasts
from studies.graph.scaling.nested_samples import SAMPLED_PRODUCTS, load_samples
from tests.support.forecasts import measurement_of, study_of
from tests.support.in_process import build_of, keyed, run_study, select

SIZES = [1, 2, 4, 8, 16]
MANUAL = Path(__file__).parents[3] / "docs" / "graph.md"


def forecasts_by_seed(name, level, seeds, folder, repeats=1):
    with connect(200, folder) as connection:
        build_of(name).products.define(connection, SAMPLED_PRODUCTS)
        for seed in seeds:
            study = Run([1, 2, 4, 8, 16], repeats, seed, level)
            measurements = [
                measurement_of(sample.graph, sample.figures["crawled"], files, seed)
                for repeat in range(1, repeats + 1)
                for files, sample in zip(
                    SIZES, map(load_samples(connection, study, repeat).sample, range(5)), strict=True
                )
            ]
            yield study_forecasts(study_of(measurements, SIZES), 512)


def held_and_width(forecasts):
    held = mean(own.band[0] <= other.value <= own.band[1] for own, other in permutations(forecasts, 2))
    return 100 * held, median(high / low for low, high in (forecast.band for forecast in forecasts))


def documented(label):
    (row,) = re.findall(rf"^\| {label} \|(.*%.*)$", MANUAL.read_text(encoding="utf-8"), re.MULTILINE)
    return [float(figure) for figure in re.findall(r"[\d.]+", row.replace(",", ""))]


@pytest.mark.parametrize("level", ["domain", "host"])
def test_a_band_holds_nine_in_ten_of_the_other_seeds_forecasts_and_is_of_use(web_sample, level, tmp_path):
    studies = list(forecasts_by_seed(web_sample, level, range(20), tmp_path))
    for measure, label in GROWTH_MEASURES.items():
        by_size = {one[0].size: held_and_width(one) for one in zip(*(study[measure] for study in studies), strict=True)}
        assert list(by_size) == [32, 64, 128, 256, 512]
        assert min(held for held, _ in by_size.values()) >= 90, measure
        if measure in ("edges", "vertices", "crawled"):  # whose limits alone would give a band as wide as the reach
            assert by_size[256][1] < 16 / 3, measure
        if level == "domain":
            figures = documented(label)
            assert [by_size[32][0], by_size[256][0]] == pytest.approx(figures[::2], abs=1), measure
            assert [by_size[32][1], by_size[256][1]] == pytest.approx(figures[1::2], rel=0.05), measure


def test_links_between_real_hosts_are_forecast_to_grow_no_faster_than_the_files(web_sample, tmp_path):
    study = run_study(web_sample, sizes="1,2,4,8,16", level="host", seed=0).pk
    assert keyed(web_sample, "scaling", "files", "edges", study=study)[16] == 24_971
    table = keyed(web_sample, "forecasts", "measure files", "value lowest highest", study=study, to=512)
    value, lowest, highest = table["edges", 256]
    assert lowest < value == highest == 16 * 24_971
    said = findings.forecast_finding(select(web_sample, "scaling", study=study).basis, "edges", 256)
    assert "is 400,000, the nearest possible value to that of the model “quadratic in log-log space”." in said
    (quick,) = forecasts_by_seed(web_sample, "host", [0], tmp_path)
    assert table == {(one.measure, one.size): (one.value, *one.band) for series in quick.values() for one in series}


def test_two_seeds_that_disagree_over_three_repeats_hold_each_others_forecast(web_sample, tmp_path):
    two, three = (study["edges"][3] for study in forecasts_by_seed(web_sample, "domain", [2, 3], tmp_path, repeats=3))
    assert (two.size, round(two.value, -3), round(three.value, -3)) == (256, 352_000, 206_000)
    assert max(two.band[0], three.band[0]) <= three.value < two.value <= min(two.band[1], three.band[1])
