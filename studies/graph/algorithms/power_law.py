"""A discrete power law for the tail of a distribution, by the method of Clauset, Shalizi and Newman (2009).

Its usual rival, a log-normal, is fitted to the same tail and compared by Vuong's test.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import scipy
from numpy.typing import ArrayLike

from studies.graph.algorithms.digraph import FloatArray
from studies.graph.algorithms.distribution import Distribution

SMALLEST_TAIL = 50  # fewer observations give no reliable exponent
MOST_CUT_OFFS = 100
SIMULATIONS = 100
_EXPONENTS = (1.01, 20.0)
_BISECTIONS = 24
_SLOPE_STEP = 1e-5
# A simulation draws this many values from their exact chances. Beyond them a rounded continuous law is as good.
_EXACT_VALUES = 1000
_LARGEST_DRAW = 1e12

# An ever wider log-normal tends to a power law, so on a true one the search would never end.
_SIGMAS = (0.01, 100.0)


@dataclass(frozen=True)
class PowerLaw:
    """From `cut_off` on, the chance of a value falls as the value to the power of minus `exponent`."""

    cut_off: int
    exponent: float
    # Kolmogorov and Smirnov's: the widest gap between the cumulative shares of tail and law, at the observed values.
    distance: float

    def share_from(self, values: ArrayLike) -> FloatArray:
        """The share of the tail that is at least as large as each value."""
        return np.asarray(
            scipy.special.zeta(self.exponent, np.asarray(values, np.float64))
            / scipy.special.zeta(self.exponent, self.cut_off)
        )

    def log_chances(self, values: ArrayLike) -> FloatArray:
        return np.asarray(-self.exponent * np.log(values) - np.log(scipy.special.zeta(self.exponent, self.cut_off)))


class Comparison(NamedTuple):
    # The log-likelihood ratio in standard deviations. Above zero it favours the power law.
    ratio: float
    # The chance of a ratio this far from zero if the two fit equally well.
    p: float


def fit_power_law(observed: Distribution) -> PowerLaw | None:
    """The law whose cut-off brings it closest to its tail. None if there is too little to fit."""
    values, counts = observed.at_least(1)
    from_here = np.cumsum(counts[::-1])[::-1]
    # A tail of fewer than three different values would fit any curve.
    starts = np.flatnonzero(from_here[:-2] >= SMALLEST_TAIL)
    if not len(starts):
        return None
    if len(starts) > MOST_CUT_OFFS:
        starts = np.unique(np.searchsorted(values, np.geomspace(values[0], values[starts[-1]], MOST_CUT_OFFS).round()))
    mean_logs = np.cumsum((counts * np.log(values))[::-1])[::-1] / from_here
    exponents = _likeliest_exponents(values[starts].astype(np.float64), mean_logs[starts])

    def law(start: int, exponent: float) -> PowerLaw:
        expected = scipy.special.zeta(exponent, values[start:].astype(np.float64))
        gaps = expected / expected[0] - from_here[start:] / from_here[start]
        return PowerLaw(int(values[start]), exponent, float(np.abs(gaps).max()))

    return min(map(law, starts.tolist(), exponents.tolist()), key=lambda fitted: fitted.distance)


def goodness_of_fit(observed: Distribution, law: PowerLaw, seed: int) -> float:
    """The share of simulated samples of the law that lie at least as far from their own fit. It is a p-value."""
    random = np.random.default_rng(seed % 2**64)
    fits = (fit_power_law(_simulate(observed.at_least(1), law, random)) for _ in range(SIMULATIONS))
    distances = [fitted.distance for fitted in fits if fitted]
    return sum(distance >= law.distance for distance in distances) / max(len(distances), 1)


def _likeliest_exponents(cut_offs: FloatArray, mean_logs: FloatArray) -> FloatArray:
    """The likelihood has one peak, so its slope says on which side that lies."""
    low, high = (np.full(len(cut_offs), end) for end in _EXPONENTS)
    for _ in range(_BISECTIONS):
        middle = (low + high) / 2
        fall = np.log(
            scipy.special.zeta(middle - _SLOPE_STEP, cut_offs) / scipy.special.zeta(middle + _SLOPE_STEP, cut_offs)
        )
        is_rising = fall / (2 * _SLOPE_STEP) > mean_logs
        low, high = np.where(is_rising, middle, low), np.where(is_rising, high, middle)
    return np.asarray((low + high) / 2)


def _simulate(observed: Distribution, law: PowerLaw, random: np.random.Generator) -> Distribution:
    """As many values again: like the observed ones below the cut-off, and by the law from there on."""
    below, beyond = observed.values < law.cut_off, law.cut_off + _EXACT_VALUES
    near = np.arange(law.cut_off, beyond)
    in_tail = observed.counts[~below].sum() * np.append(np.exp(law.log_chances(near)), law.share_from(beyond))
    expected = np.concatenate([observed.counts[below], in_tail])
    drawn = random.multinomial(observed.total, expected / expected.sum())

    logs = np.log(beyond - 0.5) + random.exponential(1 / (law.exponent - 1), drawn[-1])
    far, far_counts = np.unique(np.exp(np.minimum(logs, np.log(_LARGEST_DRAW))).round(), return_counts=True)
    values = np.concatenate([observed.values[below], near, far.astype(np.int64)])
    counts = np.concatenate([drawn[:-1], far_counts])
    return Distribution(values[counts > 0], counts[counts > 0])


def compare_with_log_normal(observed: Distribution, law: PowerLaw) -> Comparison:
    tail = observed.at_least(law.cut_off)
    gains = law.log_chances(tail.values) - _fitted_log_chances(tail, law)
    mean = np.average(gains, weights=tail.counts)
    spread = math.sqrt(np.average((gains - mean) ** 2, weights=tail.counts))
    ratio = float(mean * math.sqrt(tail.total) / spread) if spread else 0.0
    return Comparison(ratio, math.erfc(abs(ratio) / math.sqrt(2)))


def _fitted_log_chances(tail: Distribution, law: PowerLaw) -> FloatArray:
    """The likeliest log-normal that starts at the cut-off and is rounded to whole numbers."""
    lower, upper = (np.log((tail.values + half) / (law.cut_off - 0.5)) for half in (-0.5, 0.5))

    # Mean and width run off together along a narrow ridge. The slope at the cut-off stays put, so it takes
    # the place of the mean.
    def log_chances(parameters: FloatArray) -> FloatArray:
        slope, sigma = parameters[0], math.exp(parameters[1])
        start = slope * sigma
        low, high = start + lower / sigma, start + upper / sigma
        # The normal curve is symmetric, and small shares keep their digits only on its left.
        low, high = np.where(low > 0, -high, low), np.where(low > 0, -low, high)
        log_ndtr = scipy.special.log_ndtr
        return np.asarray(log_ndtr(high) + np.log(-np.expm1(log_ndtr(low) - log_ndtr(high))) - log_ndtr(-start))

    def misfit(parameters: FloatArray) -> float:
        return -float(log_chances(parameters) @ tail.counts)

    best = scipy.optimize.minimize(
        misfit,
        [law.exponent - 1, 0.5],
        method="Nelder-Mead",
        bounds=[(-math.inf, math.inf), (math.log(_SIGMAS[0]), math.log(_SIGMAS[1]))],
        tol=1e-6,
        options={"maxiter": 2000},
    )
    return log_chances(best.x)
