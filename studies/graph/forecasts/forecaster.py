"""The curves of one measure: that of its series, and those of other draws of files."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from django.utils.functional import cached_property

from studies.graph.algorithms.digraph import FloatArray
from studies.graph.forecasts.back_tests import Series, TrackRecord, track_record
from studies.graph.forecasts.growth_models import Curve
from studies.graph.forecasts.model_ranking import Ranking, rank_models, winning_curve
from studies.graph.forecasts.redraws import REDRAWS, redraws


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
