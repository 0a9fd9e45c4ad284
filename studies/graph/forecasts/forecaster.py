"""The curves of one measure: that of its series, and those of other draws of files."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import scipy
from django.utils.functional import cached_property
from numpy.polynomial.polynomial import polyfit, polyval

from studies.graph.algorithms.chance import salt_of, scramble
from studies.graph.algorithms.digraph import FloatArray
from studies.graph.forecasts.back_tests import TrackRecord, track_record
from studies.graph.forecasts.growth_models import Curve, Series
from studies.graph.forecasts.model_ranking import Ranking, rank_models, winning_curve

REDRAWS = 64


@dataclass(frozen=True)
class Forecaster:
    series: Series
    lumpiness: Series
    repeats: int

    @cached_property
    def ranking(self) -> Ranking:
        return rank_models(self.series)

    @cached_property
    def record(self) -> TrackRecord:
        return track_record(self.series, self.ranking.candidates[0].model)

    @cached_property
    def _redrawn_curves(self) -> list[Curve]:
        return list(map(winning_curve, redraws(self.series, self.lumpiness, self.repeats)))

    def predict(self, sizes: Sequence[int]) -> FloatArray:
        """A row for each size: the best curve's value, and then each redraw's. A series that ends at 0 stays there."""
        if (fit := self.ranking.best_fit) is None:
            return np.zeros((len(sizes), 1 + REDRAWS))
        files = np.array(sizes, dtype=np.float64)
        return np.column_stack([curve.evaluate(files) for curve in (fit.curve, *self._redrawn_curves)])


def forecaster(series: Series, lumpiness: Series, repeats: int) -> Forecaster:
    """Kept between requests, since the redraws take hundreds of fits."""
    return _kept(tuple(series.items()), tuple(lumpiness.items()), repeats)


@lru_cache(maxsize=128)
def _kept(series: tuple[tuple[int, float], ...], lumpiness: tuple[tuple[int, float], ...], repeats: int) -> Forecaster:
    return Forecaster(dict(series), dict(lumpiness), repeats)


def redraws(series: Series, lumpiness: Series, repeats: int) -> Iterator[Series]:
    """A smooth course through the series, with new chance in each step. It takes four sizes or more.

    `lumpiness` is the relative variance of a sample's links, if each site that it read was there by chance.
    """
    sizes = np.array(list(series), dtype=np.float64)
    values = np.maximum(list(series.values()), 1.0)
    log_sizes, steps = np.log(sizes), np.diff(np.log(values))
    # Each sample holds the smaller ones. So the steps are independent, and each has this much of one file's variance.
    shares = -np.diff(1 / sizes, append=0)
    widths, middles = np.diff(log_sizes), (log_sizes[1:] + log_sizes[:-1]) / 2
    smooth = widths * polyval(middles, polyfit(middles, steps / widths, 1, w=widths / np.sqrt(shares[:-1])))

    # So few steps can be smooth by luck, so the variance is at least what counting alone would give.
    seen = ((steps - smooth) ** 2 / shares[:-1]).sum() / (len(steps) - 2)
    counting = sizes * (1 / values + np.array([lumpiness[size] for size in series]))
    # Repeats average out only the steps: their largest samples may be the same files.
    counting[:-1] /= repeats
    # Twice, since the course itself comes from one draw, and may lie as far off as the next.
    chance = _standard_normal(len(sizes)) * np.sqrt(2 * np.maximum(seen, counting) * shares)

    # From the largest sample down, since that is the best known.
    for changes in np.append(-smooth, np.log(values[-1])) + chance:
        yield dict(zip(series, np.exp(np.cumsum(changes[::-1])[::-1]).tolist(), strict=True))


def _standard_normal(columns: int) -> FloatArray:
    """The same on every machine and for every measure. The second half mirrors the first."""
    bits = scramble(np.arange(REDRAWS // 2 * columns), salt_of(0, 0))
    half = scipy.special.ndtri(((bits >> np.uint64(12)) + 0.5) / 2**52).reshape(-1, columns)
    return np.vstack([half, -half])
