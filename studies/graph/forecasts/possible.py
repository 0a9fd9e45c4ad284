"""A study's forecasts, as far as they stay possible.

Each measure has a curve of its own, and far from the data a curve may predict what no graph can be: a
density above one, or a component with more vertices than the graph. A forecast ends before that.
"""

import math
from dataclasses import replace
from typing import NamedTuple

from studies.graph.forecasts.model_ranking import Forecast, Ranking, rank_models
from studies.graph.scaling.basis import MeasuredStudy


class PossibleForecasts(NamedTuple):
    forecasts: list[Forecast]
    shortfall: str  # why they do not reach as far as was asked, if they do not


def ranked_models(measured: MeasuredStudy, measure: str) -> Ranking:
    means = measured.means(measure)
    return rank_models(list(means), list(means.values()))


def possible_forecasts(measured: MeasuredStudy, measure: str, to: int) -> PossibleForecasts:
    ranking, vertices = ranked_models(measured, measure), ranked_models(measured, "vertices")
    doublings = [measured.study.size_list[-1] * 2**step for step in range(to.bit_length())]
    forecasts: list[Forecast] = []
    for size in [*(size for size in doublings if size < to), to][1:]:
        if (forecast := ranking.forecast(size)) is None:
            return PossibleForecasts([], ranking.reason or "No model fits this data.")
        least, most = _bounds(measure, vertices, size)
        # Rounded, so that a count which stays at exactly one is not cut off by its last bit.
        if not least <= round(forecast.value, 12) <= most:
            shortfall = f"For {size:,} files the best model predicts an impossible value, so the forecast ends before."
            return PossibleForecasts(forecasts, shortfall)
        forecasts.append(replace(forecast, lowest=max(forecast.lowest, least), highest=min(forecast.highest, most)))
    return PossibleForecasts(forecasts, "")


def _bounds(measure: str, vertices: Ranking, size: int) -> tuple[float, float]:
    if measure == "density":
        return 0, 1
    whole = vertices.forecast(size)
    if measure == "vertices" or whole is None:
        return 1, math.inf
    return 1, round(whole.value * (whole.value - 1) if measure == "edges" else whole.value, 12)
