import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from itertools import pairwise

from studies.charts.declaration import Chart, Drawing
from studies.charts.shapes import Axis, Bar, Point, bars, lines
from studies.graph.forecasts.model_ranking import Forecast, Ranking
from studies.graph.forecasts.possible import possible_forecasts
from studies.graph.networks.appearance import coloured_sites, describe_network
from studies.graph.parameters import GROWTH_MEASURES, SITE_MEASURES, Degrees, Forecasting, OneStudy, TopSites
from studies.graph.tables import COMMUNITY_SIZES, DEGREES, NETWORK, SCALING, TOP_SITES_TABLE
from studies.tables.declaration import Row
from studies.tables.formatting import counted, number, percent
from studies.tables.parameters import choice_field
from studies.tables.selection import Selection

_TRACED_SITES = 8
_SIZES_COMPARED = 5
_SIZE_CLASS_STARTS = [1, 2, 3, 5, 9, 17, 33, 65]
_FILES = Axis("Files in the sample", logarithmic=True)
_BOW_TIE = {"core": "Core", "in": "In: leads to the core", "out": "Out: reached from it", "rest": "Rest"}


class GrowthOptions(Forecasting):
    measure = choice_field("Measure", "What to plot.", list(GROWTH_MEASURES.items()))
    axis = choice_field(
        "Axes",
        "The scales. On logk, the fitted log^k model is a straight line.",
        [("loglog", "Log–log"), ("linear", "Linear"), ("log", "Log of files"), ("logk", "Log^k of files")],
    )
    curves = choice_field(
        "Curves", "What to draw beside the data.", [("forecast", "Forecast"), ("models", "All six models")]
    )


class DegreeOptions(Degrees):
    direction = choice_field("Degree", "Which links to count.", [("in", "In"), ("out", "Out")])


class TraceOptions(TopSites):
    measure = choice_field("Top sites by", "What ranks the sites.", list(SITE_MEASURES.items()))


def _study(selection: Selection) -> OneStudy:
    assert isinstance(selection.parameters, OneStudy)
    return selection.parameters


def _mean_points(series: str, values: dict[int, list[float]], as_text: Callable[[float], str] = number) -> list[Point]:
    points = []
    for files, repeats in sorted(values.items()):
        mean, low, high = sum(repeats) / len(repeats), min(repeats), max(repeats)
        spread = f" ({as_text(low)} to {as_text(high)} over the repeats)" if low < high else ""
        points.append(
            Point(series, files, mean, f"{series} at {counted(files, 'file')}: {as_text(mean)}{spread}", low, high)
        )
    return points


def _growth(selection: Selection) -> Drawing:
    study = _study(selection)
    measure, axis = study.get("measure"), study.get("axis")
    ranking = study.ranking(measure)
    points = _mean_points("Measured", study.series(measure))
    sizes = [int(point.x) for point in points]
    is_repeated = study.chosen.repeats > 1
    note = "The mean over the repeats, with their range shaded." if is_repeated else "One sample at each size."
    if study.get("curves") == "models":
        points += _fitted_curves(ranking, sizes)
    else:
        forecasts, shortfall = possible_forecasts(study, measure, study.get("to"))
        if forecasts:
            points += _forecast_points(points[-1], forecasts)
            sizes += [forecast.size for forecast in forecasts]
            note += (
                f" The forecast reaches {number(forecasts[-1].times_beyond_data)} times beyond the data. Its band is"
                " the spread of the best three models, which says nothing about probability."
            )
        note = f"{note} {shortfall}".strip()

    power = next((c.fit.parameters["k"] for c in ranking.candidates if c.fit and "k" in c.fit.parameters), 1.0)
    x = Axis(f"{_FILES.title}, on a log^{power:g} scale" if axis == "logk" else _FILES.title, axis != "linear")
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


def _overlap(selection: Selection) -> Drawing:
    study = _study(selection)
    points = _mean_points("New vertices", study.series("new_vertex_share"), percent)
    points += _mean_points("New edges", study.series("new_edge_share"), percent)
    note = "Of what the added files hold, the share that no earlier file had. The rest is the overlap between files."
    return lines(
        "How much each step adds that is new", note, points, _FILES, Axis("New, %"), study.chosen.size_list[1:]
    )


def _bow_tie(selection: Selection) -> Drawing:
    points = []
    for part, label in _BOW_TIE.items():
        shares = defaultdict(list)
        for row in selection.rows(sort=""):
            if row["vertices"]:
                shares[row["files"]].append(100 * row[f"bow_tie_{part}"] / row["vertices"])
        points += _mean_points(label, shares, percent)
    note = "The core is the largest group of sites that can all reach each other."
    return lines("The bow-tie", note, points, _FILES, Axis("Vertices, %"), _study(selection).chosen.size_list)


def _pooled(rows: Iterable[Row], value: str, count: str, most_sizes: int) -> dict[int, Counter[int]]:
    """Distributions summed over the repeats, for a few sizes that span the study."""
    pooled: defaultdict[int, Counter[int]] = defaultdict(Counter)
    for row in rows:
        pooled[row["files"]][row[value]] += row[count]
    sizes = sorted(pooled)
    chosen = {sizes[round(step * (len(sizes) - 1) / (most_sizes - 1))] for step in range(most_sizes) if sizes}
    return {files: pooled[files] for files in sorted(chosen)}


def _degrees(selection: Selection) -> Drawing:
    direction = selection.parameters.get("direction")
    rows = selection.rows(sort="")
    points = []
    for files, counts in _pooled(rows, "degree", "vertices", _SIZES_COMPARED).items():
        for degree in (2**power for power in range(max(counts).bit_length())):
            share = 100 * sum(count for value, count in counts.items() if value >= degree) / counts.total()
            tip = f"{counted(files, 'file')}: {share:.3g}% of vertices have {direction}-degree {degree:,} or more"
            points.append(Point(counted(files, "file"), degree, share, tip))
    note = "The share of vertices with at least so many links, over all repeats. A power law would be a straight line."
    axes = Axis(f"{direction.capitalize()}-degree", logarithmic=True), Axis("Vertices, %", logarithmic=True)
    return lines(f"The {direction}-degree distribution", note, points, *axes)


def _community_histogram(selection: Selection) -> Drawing:
    pooled = _pooled(selection.rows(sort=""), "size", "communities", 3)
    largest = max((max(counts) for counts in pooled.values()), default=0)
    entries = []
    starts = [start for start in _SIZE_CLASS_STARTS if start <= largest]
    for low, beyond in pairwise([*starts, largest + 1]):
        label = counted(low, "site") if beyond == low + 1 else f"{low:,}–{beyond - 1:,} sites"
        for files, counts in pooled.items():
            share = 100 * sum(count for size, count in counts.items() if low <= size < beyond) / counts.total()
            entries.append(Bar(label, share, percent(share), series=counted(files, "file")))
    return bars("Community sizes", "The share of communities in each size class, over all repeats.", entries)


def _traces(selection: Selection) -> Drawing:
    study, rows = _study(selection), selection.rows(sort="")
    name = SITE_MEASURES[study.get("measure")]
    samples = [(m.files, m.repeat) for m in study.measurements]
    values = {(row["site"], row["files"], row["repeat"]): row["value"] for row in rows}
    points = []
    # Only the leaders of the largest sample are followed through the smaller ones.
    leaders = [row["site"] for row in rows if (row["files"], row["repeat"]) == (study.chosen.size_list[-1], 1)]
    for site in leaders[:_TRACED_SITES]:
        series = defaultdict(list)
        for files, repeat in samples:
            series[files].append(values.get((site, files, repeat), 0))
        points += [point._replace(low=None, high=None) for point in _mean_points(site, series)]
    note = (
        "The leaders of the first repeat's largest sample, as means over the repeats. Ties go by name, and a site that "
        "a sample lacks counts as zero."
    )
    return lines(f"{name} of the top sites", note, points, _FILES, Axis(name, logarithmic=True), study.chosen.size_list)


def _globe(selection: Selection) -> Drawing:
    study = _study(selection).chosen
    sites = [
        site
        | {"index": index, "tip": f"{site['site']}: community {site['community']:,}, PageRank {site['pagerank']:.3g}"}
        for index, site in enumerate(coloured_sites(study))
    ]
    for leader in {site["colour"]: site for site in reversed(sites)}.values():
        leader["leads"] = True
    links = [{"source": source, "target": target} for source, target in (study.network or {}).get("links", [])]
    data = {"sites": sites, "links": links}
    return Drawing("The top sites in three dimensions", describe_network(study), "globe", data)


GROWTH = Chart("growth", "A measure against the sample size, with fits or a forecast.", SCALING, _growth, GrowthOptions)
OVERLAP = Chart("overlap", "How much of what each size adds is new.", SCALING, _overlap)
BOW_TIE = Chart("bow-tie", "The parts of the bow-tie at each size.", SCALING, _bow_tie)
DEGREE = Chart("degree-distribution", "The in- or out-degree distribution.", DEGREES, _degrees, DegreeOptions)
COMMUNITIES = Chart("community-histogram", "The histogram of community sizes.", COMMUNITY_SIZES, _community_histogram)
TRACES = Chart("site-traces", "The top sites across the sizes.", TOP_SITES_TABLE, _traces, TraceOptions)
GLOBE = Chart("communities-3d", "The top sites by community, in a view that rotates and zooms.", NETWORK, _globe)

CHARTS = [GROWTH, OVERLAP, BOW_TIE, DEGREE, COMMUNITIES, TRACES, GLOBE]
