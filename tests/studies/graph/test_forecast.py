from math import exp, isfinite, log, sqrt

import numpy as np
import pytest

from studies.graph.forecasts.forecaster import Forecaster, redraws
from studies.graph.forecasts.growth_models import MODELS
from studies.graph.forecasts.model_ranking import TOO_FEW_SIZES, ZERO_AT_LARGEST, rank_models, winning_curve

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

SIZES = [1, 2, 4, 8, 16]
MODEL = {model.key: model for model in MODELS}


def ranked(sizes, values):
    return rank_models(dict(zip(sizes, values, strict=True)))


@pytest.mark.parametrize(
    ("key", "curve", "formula"),
    [
        ("linear", lambda n: 1500 * n - 20, "−20 + 1,500 · n"),
        ("log", lambda n: 90 - 3 * log(n), "90 − 3 · ln n"),
        ("log_power", lambda n: 7 + 2 * log(n) ** 4.5, "7 + 2 · (ln n)^4.5"),
        ("power_law", lambda n: 5 * n**0.8, "5 · n^0.8"),
        (
            "log_log_quadratic",
            lambda n: exp(3 + 0.9 * log(n) - 0.02 * log(n) ** 2),
            "exp(3 + 0.9 · ln n − 0.02 · (ln n)^2)",
        ),
    ],
)
def test_the_model_that_made_a_series_wins_and_recovers_it(key, curve, formula):
    ranking = ranked(SIZES, [curve(size) for size in SIZES])
    winner = ranking.candidates[0]
    assert (winner.model.key, winner.rank, winner.fit.curve.formula) == (key, 1, formula)
    assert winner.fit.r_squared == pytest.approx(1)
    assert ranking.best_fit.predict(256) == pytest.approx(curve(256))


def test_the_last_slope_follows_the_two_largest_sizes_in_any_order():
    assert MODEL["last_slope"].fit({4: 30, 1: 0, 2: 10}).predict(8) == pytest.approx(90)


def test_r_squared_is_on_the_original_scale():
    # The curve gives 1, 2 and 4, so it misses only the first value, by 2. The values' sum of squares is 2.
    assert MODEL["last_slope"].fit({1: 3, 2: 2, 4: 4}).r_squared == pytest.approx(1 - 4 / 2)


def test_the_back_test_sees_only_sizes_up_to_a_quarter_of_the_largest():
    ranking = ranked(SIZES, [10, 20, 40, 999, 200])
    linear = next(candidate for candidate in ranking.candidates if candidate.model.key == "linear")
    assert linear.back_test_error == pytest.approx(40 / 200)
    assert linear.fit.curve.formula == MODEL["linear"].fit({1: 10, 2: 20, 4: 40, 8: 999, 16: 200}).curve.formula


def test_the_forecast_is_that_of_the_model_with_the_least_error():
    forecaster = Forecaster(dict(zip(SIZES, [100, 190, 350, 620, 1080], strict=True)), dict.fromkeys(SIZES, 0), 1)
    candidates = forecaster.ranking.candidates
    errors = [candidate.back_test_error for candidate in candidates]
    assert errors == sorted(errors)
    assert forecaster.predict([256])[0, 0] == candidates[0].fit.predict(256)


def test_a_redraw_is_forecast_by_the_curve_that_the_ranking_would_choose():
    winners = set()
    for series in redraws({1: 30, 2: 60, 4: 102, 8: 142, 16: 189}, dict.fromkeys(SIZES, 0.05), 1):
        best = rank_models(series).candidates[0]
        assert winning_curve(series).formula == best.fit.curve.formula
        winners.add(best.model)
    assert len(winners) > 4


def test_redraws_vary_as_samples_of_files_do():
    """A file holds 100 sites on average, as a Poisson count, so n files vary by a tenth over the root of n."""
    series = {size: 100 * size for size in SIZES}

    def spreads(lumpiness, repeats):
        drawn = redraws(series, {size: lumpiness / size for size in SIZES}, repeats)
        return np.log([list(one.values()) for one in drawn]).std(axis=0)

    assert spreads(0, 1) == pytest.approx([sqrt(2) * 0.1 / sqrt(size) for size in SIZES], rel=0.3)
    assert spreads(0, 4)[0] == pytest.approx(spreads(0, 1)[0] / 2, rel=0.2)
    assert spreads(0, 4)[-1] == pytest.approx(spreads(0, 1)[-1])
    assert spreads(0.08, 1) == pytest.approx(spreads(0, 1) * 3)


def test_a_ragged_series_has_wider_redraws_than_its_counts_alone_would_give():
    smooth, ragged = ([1e6 * size * (1 + jolt * (size == 4)) for size in SIZES] for jolt in (0, 0.2))
    spreads = [
        np.std([one[16] for one in redraws(dict(zip(SIZES, values, strict=True)), dict.fromkeys(SIZES, 0), 1)])
        for values in (smooth, ragged)
    ]
    assert spreads[1] > 100 * spreads[0] > 0


@pytest.mark.parametrize("count", range(5))
def test_too_few_sizes_give_a_reason_and_no_forecast(count):
    ranking = ranked(SIZES[:count], SIZES[:count])
    assert (ranking.best_fit, ranking.reason) == (None, TOO_FEW_SIZES)
    for candidate in ranking.candidates:
        assert candidate.rank is None
        assert candidate.reason
        assert (candidate.fit is not None) == (count >= candidate.model.sizes_needed)


def test_a_zero_leaves_the_log_space_models_unranked():
    ranking = ranked(SIZES, [0, 1, 3, 7, 15])
    reasons = {candidate.model.key: candidate.reason for candidate in ranking.candidates if not candidate.rank}
    assert set(reasons) == {"power_law", "log_log_quadratic"}
    assert all("zero" in reason for reason in reasons.values())


def test_a_series_of_zeros_has_no_forecast():
    ranking = ranked(SIZES, [0] * 5)
    assert (ranking.best_fit, ranking.reason) == (None, ZERO_AT_LARGEST)


def test_a_constant_series_is_forecast_by_the_simplest_model_and_has_no_r_squared():
    ranking = ranked(SIZES, [7] * 5)
    assert (ranking.candidates[0].model.key, ranking.best_fit.predict(256)) == ("linear", 7)
    assert all(candidate.fit.r_squared is None for candidate in ranking.candidates)


@pytest.mark.parametrize("seed", range(20))
def test_wild_series_never_give_a_negative_or_infinite_figure(seed):
    values = 10 ** np.random.default_rng(seed).uniform(-9, 9, 6)
    for candidate in ranked([1, 2, 3, 4, 999, 1000], values.tolist()).candidates:
        assert 0 <= candidate.fit.predict(100_000) < float("inf")
        assert isfinite(candidate.back_test_error)
        assert isfinite(candidate.fit.r_squared)
