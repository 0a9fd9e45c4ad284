"""Six curves for how a measure grows with the number of files, n."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.polynomial.polynomial import polyfit, polyval
from numpy.typing import ArrayLike

from studies.graph.algorithms.digraph import FloatArray

Series = Mapping[int, float]  # by the number of files, ascending

# The powers of the logarithm that are tried. The original study chose 3.5 and 4.5.
LOG_POWERS = np.arange(10, 1201) / 100
# Curves in log-log space are cut off here, far above any real count, so that they cannot overflow.
CEILING = 1e100


class CannotFitError(ValueError):
    """The data does not determine the model. The message is a sentence for the reader."""


@dataclass(frozen=True)
class Curve:
    formula: str
    parameters: Mapping[str, float]
    evaluate: Callable[[FloatArray], FloatArray]


@dataclass(frozen=True)
class Fit:
    curve: Curve
    # On the original scale, so it can be negative for a model fitted in log space. None if nothing varies.
    r_squared: float | None

    def predict(self, size: float) -> float:
        """The value at a size of one file or more: finite and, like every measure, never negative."""
        return max(0.0, float(self.curve.evaluate(np.array([size], dtype=np.float64))[0]))


@dataclass(frozen=True)
class GrowthModel:
    key: str
    name: str
    sizes_needed: int
    find_curve: Callable[[FloatArray, FloatArray], Curve]

    def fit(self, series: Series) -> Fit:
        """Fit the measured values, or raise `CannotFitError`."""
        if len(series) < self.sizes_needed:
            raise CannotFitError(f"It needs at least {self.sizes_needed} sizes.")
        n, measured = np.array(sorted(series.items()), dtype=np.float64).T
        curve = self.find_curve(n, measured)
        return Fit(curve, _r_squared(measured, curve.evaluate(n)))


def _linear(sizes: FloatArray, values: FloatArray) -> Curve:
    a, b = _line(sizes, values)
    return Curve(f"{_number(a)} {_term(b)} · n", {"a": a, "b": b}, lambda n: a + b * n)


def _log(sizes: FloatArray, values: FloatArray) -> Curve:
    a, b = _line(np.log(sizes), values)
    return Curve(f"{_number(a)} {_term(b)} · ln n", {"a": a, "b": b}, lambda n: a + b * np.log(n))


def _log_power(sizes: FloatArray, values: FloatArray) -> Curve:
    # For a given k the model is a line, and the best line belongs to the k that correlates most.
    axes = np.log(sizes) ** LOG_POWERS[:, np.newaxis]
    axes -= axes.mean(axis=1, keepdims=True)
    explained = (axes @ (values - values.mean())) ** 2 / (axes**2).sum(axis=1)
    k = float(LOG_POWERS[explained.argmax()])
    a, b = _line(np.log(sizes) ** k, values)
    formula = f"{_number(a)} {_term(b)} · (ln n)^{_number(k)}"
    return Curve(formula, {"a": a, "b": b, "k": k}, lambda n: a + b * np.log(n) ** k)


def _power_law(sizes: FloatArray, values: FloatArray) -> Curve:
    log_a, b = _line(np.log(sizes), _log_of(values))
    a = float(_capped_exp(log_a))
    formula = f"{_number(a)} · n^{_number(b)}"
    return Curve(formula, {"a": a, "b": b}, lambda n: _capped_exp(log_a + b * np.log(n)))


def _last_slope(sizes: FloatArray, values: FloatArray) -> Curve:
    return _power_law(sizes[-2:], values[-2:])


def _log_log_quadratic(sizes: FloatArray, values: FloatArray) -> Curve:
    a, b, c = map(float, polyfit(np.log(sizes), _log_of(values), 2))
    formula = f"exp({_number(a)} {_term(b)} · ln n {_term(c)} · (ln n)^2)"
    return Curve(formula, {"a": a, "b": b, "c": c}, lambda n: _capped_exp(polyval(np.log(n), (a, b, c))))


# Models that predict equally well are ranked in this order.
MODELS = (
    GrowthModel("linear", "Linear", 2, _linear),
    GrowthModel("log", "Logarithm", 2, _log),
    GrowthModel("log_power", "Power of the logarithm", 3, _log_power),
    GrowthModel("power_law", "Power law", 2, _power_law),
    GrowthModel("last_slope", "Last local slope", 2, _last_slope),
    GrowthModel("log_log_quadratic", "Quadratic in log-log space", 3, _log_log_quadratic),
)


def _line(x: FloatArray, y: FloatArray) -> tuple[float, float]:
    """The intercept and slope of the least-squares line."""
    offsets = x - x.mean()
    slope = float(offsets @ (y - y.mean()) / (offsets @ offsets))
    return float(y.mean() - slope * x.mean()), slope


def _log_of(values: FloatArray) -> FloatArray:
    if np.any(values <= 0):
        raise CannotFitError("It takes the logarithm of the values, and one of them is zero.")
    return np.log(values)


def _capped_exp(exponents: ArrayLike) -> FloatArray:
    return np.asarray(np.exp(np.minimum(exponents, np.log(CEILING))))


def _r_squared(measured: FloatArray, fitted: FloatArray) -> float | None:
    if np.ptp(measured) == 0:
        return None
    return float(1 - ((measured - fitted) ** 2).sum() / ((measured - measured.mean()) ** 2).sum())


def _number(value: float) -> str:
    text = f"{value:,.0f}" if 1e3 <= abs(value) < 1e12 else f"{value:.4g}"
    return text.replace("-", "−")


def _term(value: float) -> str:
    return f"{'−' if value < 0 else '+'} {_number(abs(value))}"
