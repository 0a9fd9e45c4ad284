"""A measure against the sample size, with its fits or its forecast."""

import math
from dataclasses import dataclass

from studies.charts.declaration import Chart, Drawing
from studies.charts.lines import Axis, Point, lines
from studies.graph.forecasts.findings import explain_untested, rough
from studies.graph.forecasts.model_ranking import Ranking
from studies.graph.forecasts.parameters import GROWTH_MEASURES, Forecasting
from studies.graph.forecasts.study_forecasts import Forecast, obstacle, ranking_of, study_forecasts
from studies.graph.scaling.basis import MeasuredRun
from studies.graph.scaling.charts import FILES_AXIS, explain_repeats, mean_points
from studies.graph.scaling.tables import SCALING
from studies.tables.fields import choice_field
from studies.tables.formatting import listed, number, sentences
from studies.tables.selection import Selection


@dataclass(frozen=True)
class GrowthOptions(Forecasting):
    measure: str = choice_field("Measure", "What to plot.", list(GROWTH_MEASURES.items()))
    axis: str = choice_field(
        "Axes",
        "The scales. On the last, the model “power of the logarithm” is a straight line.",
        [
            ("loglog", "Both logarithmic"),
            ("linear", "Linear"),
            ("log", "Logarithm of files"),
            ("logk", "Power of the logarithm"),
        ],
    )
    curves: str = choice_field(
        "Curves", "What to draw beside the data.", [("forecast", "Forecast"), ("models", "All six models")]
    )


def _growth(selection: Selection[GrowthOptions, MeasuredRun]) -> Drawing:
    measured, options = selection.basis, selection.parameters
    measure, axis, reach = options.measure, options.axis, options.reach(measured)
    ranking = ranking_of(measured, measure)
    points = mean_points("Measured", measured.series(measure))
    sizes = [int(point.x) for point in points]
    beside = "the curves that were fitted" if options.curves == "models" else "a forecast where one is possible"
    note = sentences(
        f"{GROWTH_MEASURES[measure]} in samples of more and more files, with {beside}.",
        SCALING.column(measure).description,
        explain_repeats(measured),
    )
    if options.curves == "models":
        points += _fitted_curves(ranking, sizes)
    else:
        forecasts = study_forecasts(measured, reach)[measure]
        if tested := [forecast for forecast in forecasts if forecast.band]:
            points += _forecast_points(f"Forecast: {tested[0].model}", points[-1], tested)
        if untested := forecasts[len(tested) :]:
            points += _forecast_points("Untested", points[-1], untested)
        sizes += [forecast.size for forecast in forecasts]
        note = sentences(note, _explain_forecast(forecasts), obstacle(measured, measure))

    curves = [candidate.fit.curve for candidate in ranking.candidates if candidate.fit]
    power = next((curve.parameters["k"] for curve in curves if "k" in curve.parameters), 1.0)
    scale = f", by their logarithm to the power {power:g}" if axis == "logk" else ""
    x = Axis(FILES_AXIS.title + scale, axis != "linear")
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


def _forecast_points(series: str, start: Point, forecasts: list[Forecast]) -> list[Point]:
    points = [Point(series, start.x, start.y, dashed=True, doubtful=not forecasts[0].band)]
    for forecast in forecasts:
        low, high = band = forecast.band or (forecast.value, forecast.value)
        error = f"Its band is {' to '.join(map(rough, band))}" if forecast.band else "Untested"
        limit = ", held at what is possible" if forecast.is_at_limit else ""
        tip = f"Forecast for {forecast.size:,} files: {rough(forecast.value)}{limit}. {error}"
        points.append(points[0]._replace(x=forecast.size, y=forecast.value, tip=tip, low=low, high=high))
    return points


def _explain_forecast(forecasts: list[Forecast]) -> str:
    if not forecasts:
        return ""
    band = (
        "Its band holds the forecasts from simulated draws of other files. It also holds the worst errors of "
        "back-tests, which forecast known values from smaller samples, on this data and on the original study's counts "
        "of incoming links. It states no probability."
    )
    held = [f"{forecast.size:,}" for forecast in forecasts if forecast.is_at_limit]
    return sentences(
        f"The forecast reaches {number(forecasts[-1].times_beyond_data)} times beyond the data.",
        f"At {listed(held)} files the model's value is impossible, so the nearest possible is drawn." if held else "",
        band if forecasts[0].band else "",
        explain_untested(forecasts),
    )


GROWTH = Chart("growth", "A measure against the sample size, with fits or a forecast.", SCALING, _growth, GrowthOptions)
