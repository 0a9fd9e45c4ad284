"""A study's forecasts, from what it has measured so far."""

from collections import defaultdict
from statistics import fmean

from studies.graph.forecasts.forecaster import forecaster
from studies.graph.forecasts.graph_forecasts import Forecast, forecast_graph
from studies.graph.forecasts.model_ranking import Ranking, rank_models
from studies.graph.forecasts.possible import COUNTS
from studies.graph.results import Measurement
from studies.graph.scaling.basis import MeasuredRun


def study_forecasts(measured: MeasuredRun, to: int) -> dict[str, list[Forecast]]:
    """By measure, at each doubling of the largest size and at `to`. A measure that has none gives an empty list."""
    samples = defaultdict(list)
    for measurement in measured.measurements:
        samples[measurement.files].append(_lumpiness(measurement))
    lumpiness = {files: fmean(values) for files, values in samples.items()}
    # Every repeat searches for communities with the same seed, so the chance in that search does not average out.
    repeats = dict.fromkeys(COUNTS, min(map(len, samples.values()), default=1)) | {"communities": 1}
    forecasters = {name: forecaster(measured.means(name), lumpiness, repeats[name]) for name in COUNTS}

    doublings = [measured.run.sizes[-1] * 2**step for step in range(to.bit_length())]
    forecasts = defaultdict(list)
    for forecast in forecast_graph(forecasters, [*(size for size in doublings if size < to), to][1:]):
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
