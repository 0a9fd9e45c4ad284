"""A run's forecasts, from what it has measured so far. All measures are forecast together, so that they agree."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import isclose
from statistics import fmean

import numpy as np

from studies.builds.runs import Measurement
from studies.graph.forecasts.forecaster import Forecaster, forecaster
from studies.graph.forecasts.model_ranking import Ranking, rank_models
from studies.graph.forecasts.possible import COUNTS, NEVER_FALL, Graphs, nearest_possible
from studies.graph.scaling.basis import MeasuredRun, by_size

DENSITY_MODEL = "From links and sites"


@dataclass(frozen=True)
class Forecast:
    measure: str
    size: int
    times_beyond_data: float
    model: str
    value: float
    is_at_limit: bool  # the model's own value was impossible
    band: tuple[float, float] | None  # none past the farthest reach that was tested


def study_forecasts(measured: MeasuredRun, to: int) -> dict[str, list[Forecast]]:
    """By measure, at each doubling of the largest size and at `to`. A measure that has none gives an empty list."""
    samples = by_size((sample.files, _lumpiness(sample)) for sample in measured.measurements)
    lumpiness = {files: fmean(values) for files, values in samples.items()}
    # Every repeat searches for communities with the same seed, so the chance in that search does not average out.
    repeats = dict.fromkeys(COUNTS, min(map(len, samples.values()), default=1)) | {"communities": 1}
    forecasters = {name: forecaster(measured.means(name), lumpiness, repeats[name]) for name in COUNTS}

    doublings = [measured.run.sizes[-1] * 2**step for step in range(to.bit_length())]
    forecasts = defaultdict(list)
    for forecast in _forecast_graph(forecasters, [*(size for size in doublings if size < to), to][1:]):
        forecasts[forecast.measure].append(forecast)
    return forecasts


def ranking_of(measured: MeasuredRun, measure: str) -> Ranking:
    return rank_models(measured.means(measure))


def obstacle(measured: MeasuredRun, measure: str) -> str:
    """Why the study has no forecast of the measure at any size, if so."""
    return ranking_of(measured, "edges" if measure == "density" else measure).reason or ""


def _lumpiness(sample: Measurement) -> float:
    """A site brings all of its links at once, so a few with very many make a sample's counts vary."""
    squares: int = sum(degree**2 * sites for degree, sites in sample.distributions["out_degree"])
    return squares / float(sample.figures["edges"] or 1) ** 2


def _forecast_graph(forecasters: Mapping[str, Forecaster], sizes: Sequence[int]) -> Iterator[Forecast]:
    """At ascending sizes beyond the data. `forecasters` has one for each of the `COUNTS`."""
    if not forecasters["vertices"].ranking.best_fit:
        return
    largest = max(forecasters["vertices"].series)
    last = {name: np.array([one.series[largest]]) for name, one in forecasters.items()}
    models = {name: one.ranking.candidates[0].model.name for name, one in forecasters.items() if one.ranking.best_fit}
    if "edges" in models:
        models["density"] = DENSITY_MODEL
    curves = {name: one.predict(sizes) for name, one in forecasters.items()}

    drawn: Graphs = last  # the forecast, and then those of the redraws
    missed: Graphs = last  # the forecast, if it is as much too high and as much too low as in the worst back-tests
    for row, size in enumerate(sizes):
        reach, growth = size / largest, size / (sizes[row - 1] if row else largest)
        drawn = nearest_possible({name: curves[name][row] for name in COUNTS}, drawn, growth)
        errors = {name: forecasters[name].record.band(reach) for name in COUNTS if name in models}
        errors["density"] = errors.get("edges") and errors["vertices"]
        wanted = {name: drawn[name][0] * np.array(errors.get(name) or (1, 1)) for name in COUNTS}
        for name in set(COUNTS) - set(NEVER_FALL):
            # Groups merge as links are added. The published back-tests are of counts that only grow.
            wanted[name][0] = min(wanted[name][0], last[name][0])
        missed = nearest_possible(wanted, missed, growth)
        for name, model in models.items():
            value, spread = float(drawn[name][0]), np.concatenate([drawn[name], missed[name]])
            is_at_limit = name in curves and not isclose(value, curves[name][row, 0])
            band = (float(spread.min()), float(spread.max())) if errors[name] else None
            yield Forecast(name, size, reach, model, value, is_at_limit, band)
