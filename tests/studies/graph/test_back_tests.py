"""A forecast's band, against the original study's published series and against series whose errors are known."""

import csv
from math import ceil, floor
from statistics import median

import pytest

from studies.graph.forecasts.back_tests import PUBLISHED, TrackRecord, blind_tests, track_record
from studies.graph.forecasts.model_ranking import rank_models


@pytest.fixture(scope="module")
def published(reference_data):
    with (reference_data / "published" / "indegree-by-sample-size.csv").open() as file:
        series = {row.pop("host"): {int(n): int(value) for n, value in row.items()} for row in csv.DictReader(file)}
    assert len(series) == 20
    return series


@pytest.fixture(scope="module")
def tests_by_host(published):
    return {host: list(blind_tests(series)) for host, series in published.items()}


def up_to(files, series):
    return {size: value for size, value in series.items() if size <= files}


def predicted(series, files):
    return rank_models(series).best_fit.predict(files)


def record_of(series):
    return track_record(series, rank_models(series).candidates[0].model)


def proportional(doublings):
    return {2**step: 100 * 2**step for step in range(doublings + 1)}


def test_the_shipped_errors_are_those_of_the_published_series(tests_by_host):
    tests, expected = [test for tests in tests_by_host.values() for test in tests], []
    for reach in sorted({test.reach for test in tests}):
        ratios = [test.ratio for test in tests if test.reach == reach]
        expected += [(reach, floor(1000 * min(ratios)) / 1000), (reach, ceil(1000 * max(ratios)) / 1000)]
    assert list(PUBLISHED) == expected


def test_the_errors_of_nineteen_series_mostly_hold_the_twentieth(tests_by_host):
    held = []
    for host, own in tests_by_host.items():
        others = TrackRecord([test for other, tests in tests_by_host.items() if other != host for test in tests], [])
        held += [low <= test.ratio <= high for test in own for low, high in [others.band(test.reach)]]
    assert (sum(held), len(held)) == (292, 300)


def test_sizes_up_to_32_predict_the_published_in_degrees_at_512(published):
    errors = [abs(predicted(up_to(32, series), 512) / series[512] - 1) for series in published.values()]
    assert median(errors) <= 0.10


def test_facebook_gets_a_band_that_holds_the_truth_and_none_for_the_whole_crawl(published):
    seen = up_to(16, series := published["facebook.com"])
    for files in (32, 64, 128, 256, 512):
        low, high = record_of(seen).band(files / 16)
        assert low <= series[files] / predicted(seen, files) <= high
    assert round(predicted(seen, 56_000), -6) == 160e6
    assert record_of(seen).band(513 / 16) is None


@pytest.mark.parametrize(("files", "ratios"), [(17, (0.86, 1.098)), (32, (0.86, 1.098)), (33, (0.814, 1.098))])
def test_a_faultless_series_has_the_published_errors_of_the_next_reach(files, ratios):
    assert record_of(proportional(4)).band(files / 16) == pytest.approx(ratios)


def test_a_series_own_errors_widen_its_band():
    assert record_of({1: 2, 2: 2, 4: 2, 8: 2, 16: 30}).band(2) == pytest.approx((0.86, 15))


def test_only_blind_tests_of_a_long_series_extend_the_reach():
    assert [record_of(proportional(doublings)).farthest for doublings in (9, 10, 11)] == [32, 64, 128]
    assert record_of({1: 1, 2: 2, 4: 4, 1000: 1000}).farthest == 32


def test_a_band_never_narrows_with_the_reach(published):
    record = record_of(published["vk.com"])
    lows, highs = zip(*(record.band(reach) for reach in range(1, 33)), strict=True)
    assert (list(lows), list(highs)) == (sorted(lows, reverse=True), sorted(highs))
