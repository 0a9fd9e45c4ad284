"""What a scaling study says in words."""

from studies.graph.forecasts.possible import possible_forecasts, ranked_models
from studies.graph.scaling.basis import MeasuredStudy
from studies.tables.formatting import counted, number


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


def why_no_forecast(measured: MeasuredStudy, measure: str, to: int) -> str:
    reason = ranked_models(measured, measure).reason or possible_forecasts(measured, measure, to).shortfall
    return reason or "The forecast is asked to end at the largest size that the study measures."
