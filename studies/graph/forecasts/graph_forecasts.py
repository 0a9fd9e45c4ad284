"""The forecasts of all of a graph's measures, which are made together so that they agree."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import isclose

import numpy as np

from studies.graph.forecasts.forecaster import Forecaster
from studies.graph.forecasts.possible import COUNTS, NEVER_FALL, Graphs, nearest_possible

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


def forecast_graph(forecasters: Mapping[str, Forecaster], sizes: Sequence[int]) -> Iterator[Forecast]:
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
