"""What a scaling study says in words."""

from django.template.defaultfilters import pluralize

from studies.graph.forecasts.parameters import GROWTH_MEASURES, WHOLE_CRAWL_FILES
from studies.graph.forecasts.study_forecasts import DENSITY_MODEL, Forecast, obstacle, ranking_of, study_forecasts
from studies.graph.scaling.basis import MeasuredRun
from studies.tables.description import dated
from studies.tables.formatting import counted, number, sentences


def headline(measured: MeasuredRun) -> str:
    vertices, edges = measured.means("vertices"), measured.means("edges")
    if not edges:
        return f"No sample has been measured{' yet' if measured.found.is_active else ''}."
    first, last = min(edges), max(edges)
    is_a_mean = (
        measured.run.repeats > 1 and last < measured.build.manifest.provenance.files
    )  # or else each is all files
    sites, mean = f"{measured.run.level}s", ", on average" * is_a_mean
    sizes = {measured.run.level: vertices[last], "link": edges[last]}  # means, which need not be whole
    held = " and ".join(f"{number(size)} {noun}{pluralize(size)}" for noun, size in sizes.items())
    size = dated(measured.build, f"the graph of {counted(last, 'file')} had {held}{mean}")
    if first == last or not edges[first]:
        return size
    return (
        f"{size} That is {number(vertices[last] / vertices[first])} times the {sites} and "
        f"{number(edges[last] / edges[first])} times the links of {counted(first, 'file')}."
    )


def forecast_title(measured: MeasuredRun, measure: str) -> str:
    model = DENSITY_MODEL if measure == "density" else ranking_of(measured, measure).candidates[0].model.name
    return f"Forecast of {_subject(measure)}{'' if obstacle(measured, measure) else f': {model.lower()}'}"


def forecast_finding(measured: MeasuredRun, measure: str, to: int) -> str:
    """The farthest forecast that was tested. An untested one is never quoted."""
    forecasts = study_forecasts(measured, to)[measure]
    if not (tested := [(forecast, forecast.band) for forecast in forecasts if forecast.band]):
        return ""
    last, (low, high) = tested[-1]
    source = "from those of links and sites" if measure == "density" else f"by the model “{last.model.lower()}”"
    if last.is_at_limit:
        source = f"the nearest possible value to that of the model “{last.model.lower()}”"
    return sentences(
        f"For {counted(last.size, 'file')}, the forecast of {_subject(measure)} is {rough(last.value)}, {source}.",
        f"Allowing for the draw of files and the errors of back-tests, it is {rough(low)} to {rough(high)}.",
        explain_untested(forecasts),
    )


def beside_the_release(measured: MeasuredRun) -> str:
    """The forecast for a whole crawl, and the size that the release of its ranks states. Empty if none is stated."""
    manifest, level, largest = measured.build.manifest, measured.run.level, measured.run.sizes[-1]
    if not (manifest.ranking and (stated := manifest.ranking.sizes.get(level))):
        return ""
    whole = max(manifest.crawl_files or WHOLE_CRAWL_FILES, largest)
    crawl = f"{'the' if manifest.crawl_files else 'a'} whole crawl, of {'about ' * (not manifest.crawl_files)}{whole:,}"
    forecasts = study_forecasts(measured, whole) if measured.measurements else {}
    ends = {
        noun: forecasts[one][-1] for one, noun in (("vertices", f"{level}s"), ("edges", "links")) if forecasts.get(one)
    }
    values = " and ".join(f"{rough(end.value)} {noun}" for noun, end in ends.items())
    doubt = ", which is untested and may be far off" * (not all(end.band for end in ends.values()))
    read = "one" if manifest.provenance.crawl else "its own files"
    return sentences(
        f"For {crawl} files, this study forecasts {values}{doubt}." if ends else "",
        f"Common Crawl states that its graph {manifest.provenance.ranks} has {stated[0]:,} {level}s and {stated[1]:,} "
        "links.",
        f"{'The two are not the same quantity' if ends else 'That is not what a study measures'}: that graph joins "
        f"{counted(manifest.ranking.crawls, 'crawl')} and has links of every kind, where a study counts the hyperlinks "
        f"of {'a slice of ' * bool(manifest.provenance.slice)}{read}.",
    )


def explain_untested(forecasts: list[Forecast]) -> str:
    tested = [forecast.size for forecast in forecasts if forecast.band]
    if len(tested) == len(forecasts):
        return ""
    beyond = counted(tested[-1], "file") if tested else "the data"
    return f"The values beyond {beyond} are untested, and may be far off."


def rough(value: float) -> str:
    """Three digits, which is more than any forecast gets right."""
    return number(float(f"{value:.3g}"))


def _subject(measure: str) -> str:
    return f"{'the ' * measure.startswith('largest')}{GROWTH_MEASURES[measure].lower()}"


def why_no_forecast(measured: MeasuredRun, measure: str, to: int) -> str:
    reason = obstacle(measured, measure)
    if not reason and to == measured.run.sizes[-1]:
        return "The forecast is asked to end at the largest size that the study measures."
    return reason
