"""Charts of what a scaling study measured."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import pairwise

from django.utils.text import capfirst

from studies.charts.declaration import AnyChart, Chart, Drawing
from studies.charts.lines import Axis, Point, lines
from studies.charts.shapes import Bar, bars
from studies.graph.algorithms.distribution import Distribution
from studies.graph.degree_curves import degree_axes, observed_curve, power_law_curve
from studies.graph.limits import TOP_SITES
from studies.graph.scaling.basis import MeasuredRun, OneStudy, by_size
from studies.graph.scaling.tables import (
    COMMUNITY_SIZES,
    DEGREES,
    DIRECTION,
    SCALING,
    SITE_MEASURES,
    TOP_SITES_TABLE,
    Degrees,
    TopSites,
)
from studies.graph.small_samples import doubt_bow_tie, doubt_pagerank
from studies.tables.declaration import Row
from studies.tables.fields import choice_field
from studies.tables.formatting import DRAWN, counted, number, percent, sentences
from studies.tables.selection import Selection

_TRACED_SITES = 8
_SIZES_COMPARED = 5
_SIZE_CLASS_STARTS = [1, 2, 3, 5, 9, 17, 33, 65]
FILES_AXIS = Axis("Files in the sample", logarithmic=True)
_BOW_TIE = {"core": "Core", "in": "In: leads to the core", "out": "Out: reached from it", "rest": "Rest"}


@dataclass(frozen=True)
class DegreeOptions(Degrees):
    direction: str = choice_field("Direction", "Which links to count.", list(DIRECTION.words.items()))


@dataclass(frozen=True)
class TraceOptions(TopSites):
    measure: str = choice_field("Top sites by", "What ranks the sites.", list(SITE_MEASURES.items()))


def mean_points(series: str, values: dict[int, list[float]], as_text: Callable[[float], str] = number) -> list[Point]:
    points = []
    for files, repeats in sorted(values.items()):
        mean, low, high = sum(repeats) / len(repeats), min(repeats), max(repeats)
        spread = f" ({as_text(low)} to {as_text(high)} over the repeats)" if low < high else ""
        points.append(
            Point(series, files, mean, f"{series} at {counted(files, 'file')}: {as_text(mean)}{spread}", low, high)
        )
    return points


def explain_repeats(measured: MeasuredRun) -> str:
    is_repeated = measured.run.repeats > 1
    return "The mean over the repeats, with their range shaded." if is_repeated else "One sample at each size."


def _overlap(selection: Selection[OneStudy, MeasuredRun]) -> Drawing:
    measured = selection.basis
    points = mean_points("New sites", measured.series("new_vertex_share"), percent)
    points += mean_points("New links", measured.series("new_edge_share"), percent)
    note = "Of the sites and links in the files that each step adds, the share that no earlier file had."
    note = sentences(note, explain_repeats(measured))
    return lines(
        "How much each step adds that is new", note, points, FILES_AXIS, Axis("New, %"), measured.run.sizes[1:]
    )


def _bow_tie(selection: Selection[OneStudy, MeasuredRun]) -> Drawing:
    rows, points = [row for row in selection.rows(sort="") if row["vertices"]], []
    for part, label in _BOW_TIE.items():
        shares = by_size((row["files"], 100 * row[f"bow_tie_{part}"] / row["vertices"]) for row in rows)
        points += mean_points(label, shares, percent)
    note = "The share of sites in the core, the largest group that can all reach each other by links, and around it."
    largest = [point for point in points if point.series == _BOW_TIE["core"]][-1:]
    doubts = (doubt_bow_tie(core.y, selection.basis.run.level, int(core.x)) for core in largest)
    note = sentences(note, explain_repeats(selection.basis))
    drawing = lines("The bow-tie", note, points, FILES_AXIS, Axis("Sites, %"), selection.basis.run.sizes)
    return replace(drawing, warning=sentences(*doubts))


def _pooled(rows: Iterable[Row], value: str, count: str, most_sizes: int) -> dict[int, Counter[int]]:
    """Distributions summed over the repeats, for a few sizes that span the study."""
    pooled: defaultdict[int, Counter[int]] = defaultdict(Counter)
    for row in rows:
        pooled[row["files"]][row[value]] += row[count]
    sizes = sorted(pooled)
    chosen = {sizes[round(step * (len(sizes) - 1) / (most_sizes - 1))] for step in range(most_sizes) if sizes}
    return {files: pooled[files] for files in sorted(chosen)}


def _sizes_left_out(measured: MeasuredRun, drawn: int) -> str:
    sizes = len({measurement.files for measurement in measured.measurements})
    return f"{DRAWN} {drawn} of {sizes} sizes." if 0 < drawn < sizes else ""


def _degrees(selection: Selection[DegreeOptions, MeasuredRun]) -> Drawing:
    direction = selection.parameters.direction
    pooled = _pooled(selection.rows(sort=""), "degree", "vertices", _SIZES_COMPARED)
    points = []
    for files, counts in pooled.items():
        points += observed_curve(counted(files, "file"), Distribution.from_pairs(sorted(counts.items())), direction)
    note = (
        f"The share of sites that have at least so many links {direction}, over all repeats. A power law, in which a "
        "few sites have very many, would be a straight line."
    )
    fitted = _fitted_power_law(selection.basis, direction)
    points += fitted
    dashed = "The dashed one fits the first repeat's largest sample best." if fitted else ""
    note = sentences(note, dashed, _sizes_left_out(selection.basis, len(pooled)))
    return lines(f"Sites by their number of links {direction}", note, points, *degree_axes(direction))


def _fitted_power_law(measured: MeasuredRun, direction: str) -> list[Point]:
    if not (largest := measured.largest_sample) or not (fit := largest.degree_fits.get(direction)):
        return []
    return power_law_curve("Power law", fit, largest.figures["vertices"])


def _community_histogram(selection: Selection[OneStudy, MeasuredRun]) -> Drawing:
    pooled = _pooled(selection.rows(sort=""), "size", "communities", 3)
    largest = max((max(counts) for counts in pooled.values()), default=0)
    entries = []
    starts = [start for start in _SIZE_CLASS_STARTS if start <= largest]
    for low, beyond in pairwise([*starts, largest + 1]):
        label = counted(low, "site") if beyond == low + 1 else f"{low:,}–{beyond - 1:,} sites"
        for files, counts in pooled.items():
            share = 100 * sum(count for size, count in counts.items() if low <= size < beyond) / counts.total()
            entries.append(Bar(label, share, percent(share), series=counted(files, "file")))
    note = (
        "The share of communities, or groups of sites that link mostly among themselves, that have each size. They are "
        "found by label propagation, and counted over all repeats."
    )
    return bars("Community sizes", sentences(note, _sizes_left_out(selection.basis, len(pooled))), entries)


def _traces(selection: Selection[TraceOptions, MeasuredRun]) -> Drawing:
    measured, rows = selection.basis, selection.rows(sort="")
    name = SITE_MEASURES[selection.parameters.measure]
    values = {(row["site"], row["files"], row["repeat"]): row["value"] for row in rows}
    points = []
    # Only the leaders of the largest sample are followed through the smaller ones.
    leaders = [row["site"] for row in rows if (row["files"], row["repeat"]) == (measured.run.sizes[-1], 1)]
    for site in leaders[:_TRACED_SITES]:
        series = by_size((m.files, values.get((site, m.files, m.repeat), 0)) for m in measured.measurements)
        points += [point._replace(low=None, high=None) for point in mean_points(site, series)]
    note = (
        f"Each line follows one of the largest sample's top sites, and gives its {name} at each sample size. The sites "
        "are the first repeat's, and the values are means over the repeats. Ties go by name, and a site that a sample "
        "lacks counts as zero."
    )
    y = Axis(capfirst(name), logarithmic=True)
    drawing = lines(f"The top sites by {name}", note, points, FILES_AXIS, y, measured.run.sizes)
    return replace(drawing, warning=_doubt_leaders(measured) if selection.parameters.measure == "pagerank" else "")


def _doubt_leaders(measured: MeasuredRun) -> str:
    if not (largest := measured.largest_sample):
        return ""
    placings = sorted(largest.top_sites["pagerank"], key=lambda placing: (placing["rank"], placing["site"]))
    return doubt_pagerank(placings[:TOP_SITES]) if all("in_degree" in one for one in placings) else ""


OVERLAP = Chart("overlap", "How much of what each size adds is new.", SCALING, _overlap, OneStudy)
BOW_TIE = Chart("bow-tie", "The core of the graph and the parts around it, at each size.", SCALING, _bow_tie, OneStudy)
DEGREE = Chart("degree-distribution", "How many links lead to or from each site.", DEGREES, _degrees, DegreeOptions)
COMMUNITIES = Chart(
    "community-histogram", "How many communities have each size.", COMMUNITY_SIZES, _community_histogram, OneStudy
)
TRACES = Chart("site-traces", "The top sites across the sizes.", TOP_SITES_TABLE, _traces, TraceOptions)

CHARTS: list[AnyChart] = [OVERLAP, BOW_TIE, DEGREE, COMMUNITIES, TRACES]
