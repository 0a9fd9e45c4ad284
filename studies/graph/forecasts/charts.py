"""A measure against the sample size, with its fits or its forecast."""

import math
from dataclasses import dataclass

from studies.charts.declaration import Chart, Drawing
from studies.charts.shapes import Axis, Point, lines
from studies.graph.forecasts.model_ranking import Forecast, Ranking
from studies.graph.forecasts.parameters import GROWTH_MEASURES, Forecasting
from studies.graph.forecasts.possible import possible_forecasts, ranked_models
from studies.graph.scaling.basis import MeasuredStudy
from studies.graph.scaling.charts import FILES_AXIS, explain_repeats, mean_points
from studies.graph.scaling.tables import SCALING
from studies.tables.fields import choice_field
from studies.tables.formatting import number
from studies.tables.selection import Selection


@dataclass(frozen=True)
class GrowthOptions(Forecasting):
    measure: str = choice_field("Measure", "What to plot.", list(GROWTH_MEASURES.items()))
    axis: str = choice_field(
        "Axes",
        "The scales. On logk, the fitted log^k model is a straight line.",
        [("loglog", "Log–log"), ("linear", "Linear"), ("log", "Log of files"), ("logk", "Log^k of files")],
    )
    curves: str = choice_field(
        "Curves", "What to draw beside the data.", [("forecast", "Forecast"), ("models", "All six models")]
    )


def _growth(selection: Selection[GrowthOptions, MeasuredStudy]) -> Drawing:
    measured, options = selection.basis, selection.parameters
    measure, axis, reach = options.measure, options.axis, options.reach(measured)
    ranking = ranked_models(measured, measure)
    points = mean_points("Measured", measured.series(measure))
    sizes = [int(point.x) for point in points]
    note = explain_repeats(measured)
    if options.curves == "models":
        points += _fitted_curves(ranking, sizes)
    else:
        forecasts, shortfall = possible_forecasts(measured, measure, reach)
        if forecasts:
            points += _forecast_points(points[-1], forecasts)
            sizes += [forecast.size for forecast in forecasts]
            note += (
                f" The forecast reaches {number(forecasts[-1].times_beyond_data)} times beyond the data. Its band is"
                " the spread of the best three models, which says nothing about probability."
            )
        note = f"{note} {shortfall}".strip()

    power = next((c.fit.parameters["k"] for c in ranking.candidates if c.fit and "k" in c.fit.parameters), 1.0)
    x = Axis(f"{FILES_AXIS.title}, on a log^{power:g} scale" if axis == "logk" else FILES_AXIS.title, axis != "linear")
    y = Axis(GROWTH_MEASURES[measure], axis == "loglog")
    place = (lambda files: float(math.log(files) ** power)) if axis == "logk" else None
    return lines(f"{GROWTH_MEASURES[measure]} as the sample grows", note, points, x, y, sizes, place)


def _fitted_curves(ranking: Ranking, sizes: list[int]) -> list[Point]:
    return [
        Point(candidate.model.name, files, candidate.fit.predict(files), dashed=True)
        for candidate in ranking.candidates
        if candidate.fit
        for files in (sizes[0] * (sizes[-1] / sizes[0]) ** (step / 24) for step in range(25))
    ]


def _forecast_points(last_measured: Point, forecasts: list[Forecast]) -> list[Point]:
    series = f"Forecast: {forecasts[0].model.name}"
    points = [Point(series, last_measured.x, last_measured.y, dashed=True)]
    for forecast in forecasts:
        tip = (
            f"Forecast for {forecast.size:,} files: {number(forecast.value)}. "
            f"The best three models give {number(forecast.lowest)} to {number(forecast.highest)}"
        )
        points.append(Point(series, forecast.size, forecast.value, tip, forecast.lowest, forecast.highest, dashed=True))
    return points


GROWTH = Chart("growth", "A measure against the sample size, with fits or a forecast.", SCALING, _growth, GrowthOptions)
