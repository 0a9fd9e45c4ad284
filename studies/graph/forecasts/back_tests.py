"""How far off forecasts have really been, by how far they reached."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import inf
from typing import NamedTuple

from studies.graph.forecasts.growth_models import Fit, GrowthModel, Series
from studies.graph.forecasts.model_ranking import BACK_TEST_REACH, rank_models


class BackTest(NamedTuple):
    reach: float  # the size that was predicted, over the largest that the fit saw
    ratio: float  # the value that was measured there, over the one predicted


# The extremes of `blind_tests` on the original study's 20 published series of in-degrees, rounded outwards.
PUBLISHED = tuple(
    BackTest(reach, ratio)
    for reach, extremes in {
        2: (0.860, 1.098),
        4: (0.814, 1.085),
        8: (0.699, 1.094),
        16: (0.603, 1.133),
        32: (0.485, 0.960),
    }.items()
    for ratio in extremes
)


@dataclass(frozen=True)
class TrackRecord:
    blind: Sequence[BackTest]
    # These knew which model would win, which flatters them. So they can widen a band, but never extend it.
    with_hindsight: Sequence[BackTest]

    @property
    def farthest(self) -> float:
        return max(test.reach for test in self.blind)

    def band(self, reach: float) -> tuple[float, float] | None:
        """The least and greatest ratio of any test that reached as far or less, or None if none reached so far."""
        if reach > self.farthest:
            return None
        # Between two published reaches the farther one counts, since the nearer would understate the error.
        limit = min((test.reach for test in PUBLISHED if test.reach >= reach), default=self.farthest)
        ratios = [1, *(test.ratio for test in (*self.blind, *self.with_hindsight) if test.reach <= limit)]
        return min(ratios), max(ratios)


def track_record(series: Series, winner: GrowthModel) -> TrackRecord:
    return TrackRecord([*PUBLISHED, *blind_tests(series)], list(_tests_of(winner, series)))


def blind_tests(series: Series) -> Iterator[BackTest]:
    """What the best curve would have predicted had the study ended sooner, the choice of that curve included."""
    for seen in _beginnings(series):
        if fit := rank_models(seen).best_fit:
            yield from _compared(fit, max(seen), series)


def _tests_of(model: GrowthModel, series: Series) -> Iterator[BackTest]:
    """The model's own errors, from the sizes that it was ranked on and from each larger one."""
    ranked_on = max(size for size in series if size * BACK_TEST_REACH <= max(series))
    for seen in _beginnings(series):
        if max(seen) >= ranked_on:
            yield from _compared(model.fit(seen), max(seen), series)


def _beginnings(series: Series) -> list[Series]:
    return [dict(list(series.items())[:count]) for count in range(1, len(series))]


def _compared(fit: Fit, last_seen: int, series: Series) -> Iterator[BackTest]:
    for size, measured in series.items():
        if size > last_seen:
            predicted = fit.predict(size)
            yield BackTest(size / last_seen, measured / predicted if predicted else inf if measured else 1)
