"""Rank the growth models by how well they predict.

A close fit says little about prediction. So each model is fitted to the small sizes alone and scored at the
largest, and only then fitted to all sizes.
"""

from dataclasses import dataclass, replace

import numpy as np

from studies.graph.forecasts.growth_models import MODELS, CannotFitError, Curve, Fit, GrowthModel, Series

# The back-test predicts at least this many times beyond the sizes it may see.
BACK_TEST_REACH = 4
# With fewer sizes to learn from, some models could not compete.
BACK_TEST_SIZES = max(model.sizes_needed for model in MODELS)
# Errors that agree to this many decimals tie, so that rounding noise never picks the winner.
ERROR_DECIMALS = 9

TOO_FEW_SIZES = (
    f"There are too few sizes to test a forecast: it takes {BACK_TEST_SIZES} sizes no larger than a quarter "
    "of the largest, for example 1, 2, 4, 8 and 16 files."
)
ZERO_AT_LARGEST = "The value at the largest size is zero, so no prediction of it has a relative error."


@dataclass(frozen=True)
class Candidate:
    """One model's result. It has either a rank and an error, or the reason why it has none."""

    model: GrowthModel
    # To all sizes. An unranked model has one too, if it can be fitted.
    fit: Fit | None
    rank: int | None = None
    # Relative: 0.05 is 5%.
    back_test_error: float | None = None
    reason: str | None = None


@dataclass(frozen=True)
class Ranking:
    # Every model: the best first, the unranked last.
    candidates: tuple[Candidate, ...]
    # Why there is no forecast, or None if there is one.
    reason: str | None

    @property
    def best_fit(self) -> Fit | None:
        return self.candidates[0].fit if self.candidates[0].rank else None


def rank_models(series: Series) -> Ranking:
    """Rank the models on the mean value at each size."""
    largest = max(series, default=0)
    training = {size: value for size, value in series.items() if size * BACK_TEST_REACH <= largest}
    reason = None
    if len(training) < BACK_TEST_SIZES:
        reason = TOO_FEW_SIZES
    elif series[largest] == 0:
        reason = ZERO_AT_LARGEST

    candidates = [_assess(model, series, training, reason) for model in MODELS]
    scored = [candidate for candidate in candidates if candidate.back_test_error is not None]
    scored.sort(key=lambda candidate: round(candidate.back_test_error or 0, ERROR_DECIMALS))
    ranked = [replace(candidate, rank=rank) for rank, candidate in enumerate(scored, start=1)]
    unranked = [candidate for candidate in candidates if candidate.back_test_error is None]
    return Ranking((*ranked, *unranked), reason)


def winning_curve(series: Series) -> Curve:
    """That of `rank_models`, in a third of the time. The values must be positive, at enough ascending sizes."""
    sizes, values = np.array(list(series.items()), dtype=np.float64).T
    seen = sizes * BACK_TEST_REACH <= sizes[-1]

    def error(model: GrowthModel) -> float:
        predicted = max(0.0, float(model.find_curve(sizes[seen], values[seen]).evaluate(sizes[-1:])[0]))
        return round(abs(predicted / float(values[-1]) - 1), ERROR_DECIMALS)

    return min(MODELS, key=error).find_curve(sizes, values)


def _assess(model: GrowthModel, series: Series, training: Series, obstacle: str | None) -> Candidate:
    """Fit a model to the series and, unless there is an obstacle, back-test it."""
    fit = None
    try:
        fit = model.fit(series)
        if obstacle:
            return Candidate(model, fit, reason=obstacle)
        trained = model.fit(training)
    except CannotFitError as error:
        return Candidate(model, fit, reason=str(error))
    largest = max(series)
    return Candidate(model, fit, back_test_error=abs(trained.predict(largest) / series[largest] - 1))
