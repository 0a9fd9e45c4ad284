"""What a scaling study says in words."""

from studies.graph.forecasts.forecaster import Forecast
from studies.graph.forecasts.parameters import GROWTH_MEASURES
from studies.graph.forecasts.possible import forecaster, possible_forecasts
from studies.graph.scaling.basis import MeasuredStudy
from studies.tables.formatting import counted, number, sentences


def headline(measured: MeasuredStudy) -> str:
    vertices, edges = measured.means("vertices"), measured.means("edges")
    if not edges:
        return f"No sample has been measured{' yet' if measured.study.is_active else ''}."
    first, last = min(edges), max(edges)
    sites, mean = f"{measured.study.level}s", ", on average over the repeats" if measured.study.repeats > 1 else ""
    size = (
        f"At {counted(last, 'file')} the graph has {number(vertices[last])} {sites} and {number(edges[last])} "
        f"links{mean}."
    )
    if first == last or not edges[first]:
        return size
    return (
        f"{size} That is {number(vertices[last] / vertices[first])} times the {sites} and "
        f"{number(edges[last] / edges[first])} times the links that it has at {counted(first, 'file')}."
    )


def forecast_title(measured: MeasuredStudy, measure: str) -> str:
    ranking = forecaster(measured, measure).ranking
    model = f": {ranking.candidates[0].model.name.lower()}" if ranking.best_fit else ""
    return f"Forecast of {_subject(measure)}{model}"


def forecast_finding(measured: MeasuredStudy, measure: str, to: int) -> str:
    """The farthest forecast that was tested. An untested one is never quoted."""
    possible = possible_forecasts(measured, measure, to)
    if not (possible.tested and (band := (last := possible.tested[-1]).band)):
        return ""
    return sentences(
        f"For {counted(last.size, 'file')}, the forecast of {_subject(measure)} is {rough(last.value)}, by the model "
        f"“{last.model.name.lower()}”.",
        f"With the worst errors of back-tests up to that reach it would be {rough(band[0])} to {rough(band[1])}.",
        explain_untested(possible.untested, last.size),
    )


def explain_untested(untested: list[Forecast], last_tested: int) -> str:
    return f"The values beyond {counted(last_tested, 'file')} are untested, and may be far off." if untested else ""


def rough(value: float) -> str:
    """Three digits, which is more than any forecast gets right."""
    return number(float(f"{value:.3g}"))


def _subject(measure: str) -> str:
    return f"{'the ' * measure.startswith('largest')}{GROWTH_MEASURES[measure].lower()}"


def why_no_forecast(measured: MeasuredStudy, measure: str, to: int) -> str:
    reason = forecaster(measured, measure).ranking.reason or possible_forecasts(measured, measure, to).shortfall
    return reason or "The forecast is asked to end at the largest size that the study measures."
