"""The forecasts of one series, each with the band that back-tests give it."""

from dataclasses import dataclass
from functools import cached_property

from studies.graph.forecasts.back_tests import Series, TrackRecord, track_record
from studies.graph.forecasts.growth_models import GrowthModel
from studies.graph.forecasts.model_ranking import Ranking, rank_models


@dataclass(frozen=True)
class Forecast:
    size: int
    model: GrowthModel
    value: float
    times_beyond_data: float
    band: tuple[float, float] | None  # none past the farthest reach that was tested


@dataclass(frozen=True)
class Forecaster:
    series: Series

    @cached_property
    def ranking(self) -> Ranking:
        return rank_models(self.series)

    @cached_property
    def record(self) -> TrackRecord:
        return track_record(self.series, self.ranking.candidates[0].model)

    def forecast(self, size: int) -> Forecast | None:
        if (fit := self.ranking.best_fit) is None:
            return None
        value, reach = fit.predict(size), size / max(self.series)
        ratios = self.record.band(reach)
        band = (value * ratios[0], value * ratios[1]) if ratios else None
        return Forecast(size, self.ranking.candidates[0].model, value, reach, band)
