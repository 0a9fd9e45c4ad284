"""The power law's usual rival: a log-normal, fitted to the same tail and compared by Vuong's test."""

import math
from typing import NamedTuple

import numpy as np
import scipy  # which loads optimize on first use: only a worker needs it
from scipy.special import log_ndtr

from studies.graph.algorithms.digraph import FloatArray
from studies.graph.algorithms.distribution import Distribution
from studies.graph.algorithms.power_law import PowerLaw

# An ever wider log-normal tends to a power law, so on a true one the search would never end.
_SIGMAS = (0.01, 100.0)


class Comparison(NamedTuple):
    # The log-likelihood ratio in standard deviations. Above zero it favours the power law.
    ratio: float
    # The chance of a ratio this far from zero if the two fit equally well.
    p: float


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
