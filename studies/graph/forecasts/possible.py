"""A study's forecasts, as far as they stay possible.

Each measure has a curve of its own, and far from the data a curve may predict what no graph can be: a
density above one, or a component with more vertices than the graph. A forecast ends before that.
"""

import math
from dataclasses import replace
from typing import NamedTuple

from studies.graph.forecasts.forecaster import Forecast, Forecaster
from studies.graph.scaling.basis import MeasuredStudy


class PossibleForecasts(NamedTuple):
    forecasts: list[Forecast]
    shortfall: str  # why they do not reach as far as was asked, if they do not

    @property
    def tested(self) -> list[Forecast]:
        return [forecast for forecast in self.forecasts if forecast.band]

    @property
    def untested(self) -> list[Forecast]:
        return [forecast for forecast in self.forecasts if not forecast.band]


def forecaster(measured: MeasuredStudy, measure: str) -> Forecaster:
    return Forecaster(measured.means(measure))


def possible_forecasts(measured: MeasuredStudy, measure: str, to: int) -> PossibleForecasts:
    own, vertices = forecaster(measured, measure), forecaster(measured, "vertices")
    doublings = [measured.study.size_list[-1] * 2**step for step in range(to.bit_length())]
    forecasts: list[Forecast] = []
    for size in [*(size for size in doublings if size < to), to][1:]:
        if (forecast := own.forecast(size)) is None:
            return PossibleForecasts([], own.ranking.reason or "No model fits this data.")
        whole = vertices.forecast(size)
        least, most = _bounds(measure, whole.value if whole else math.inf)
        # Rounded, so that a count which stays at exactly one is not cut off by its last bit.
        if not least <= round(forecast.value, 12) <= most:
            shortfall = f"For {size:,} files the best model predicts an impossible value, so the forecast ends before."
            return PossibleForecasts(forecasts, shortfall)
        if forecast.band:
            least, most = _bounds(measure, whole.band[1] if whole and whole.band else math.inf)
            forecast = replace(forecast, band=(max(forecast.band[0], least), min(forecast.band[1], most)))
        forecasts.append(forecast)
    return PossibleForecasts(forecasts, "")


def _bounds(measure: str, vertices: float) -> tuple[float, float]:
    if measure == "density":
        return math.ulp(0), 1  # some edge exists
    if measure == "vertices":
        return 1, math.inf
    return 1, round(vertices * (vertices - 1) if measure == "edges" else vertices, 12)
