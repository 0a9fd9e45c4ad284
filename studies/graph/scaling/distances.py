"""How many links apart the sites of each sample are."""

from collections.abc import Iterator
from dataclasses import replace

from studies.builds import runs
from studies.charts.declaration import Chart, Drawing
from studies.charts.lines import Axis, lines
from studies.graph.algorithms.distances import effective_diameter
from studies.graph.algorithms.distribution import Distribution
from studies.graph.scaling.basis import MeasuredRun, OneStudy, by_size
from studies.graph.scaling.charts import FILES_AXIS, explain_repeats, mean_points
from studies.graph.scaling.tables import FILES, REPEAT, SCALING, study_table
from studies.tables.declaration import AnyTable, Column, Row, Unit
from studies.tables.formatting import sentences
from studies.tables.selection import Selection

_CURVES = {"effective_diameter": "Effective diameter", "mean_distance": "Mean distance"}


def _distances(measured: MeasuredRun, _: OneStudy) -> Iterator[Row]:
    for m in measured.measurements:
        row = {"files": m.files, "repeat": m.repeat, **m.figures}
        if (pairs := Distribution.from_pairs(m.distributions["distance"])).total:
            row |= {
                "mean_distance": pairs.mean,
                "effective_diameter": effective_diameter(pairs),
                "longest_distance": int(pairs.values[-1]),
            }
        yield row


DISTANCES = study_table(
    "distances",
    "Distances by sample size",
    "Shortest paths within the largest connected group of sites, if links may be followed both ways.",
    [
        FILES,
        REPEAT,
        replace(SCALING.column("largest_weak"), label="connected sites"),
        Column(
            "sources",
            Unit.COUNT,
            "The sites, drawn at random, from which the distance to all the others was measured.",
            label="starting sites",
        ),
        Column(
            "mean_distance",
            Unit.NUMBER,
            "The mean number of links on the shortest path between two sites.",
            blank="–",
            label="mean distance",
        ),
        Column(
            "effective_diameter",
            Unit.NUMBER,
            "The number of links within which nine in ten pairs of sites lie. It is interpolated between whole "
            "numbers.",
            blank="–",
            label="effective diameter",
        ),
        Column(
            "longest_distance",
            Unit.COUNT,
            "The most links on any shortest path that was measured. Other paths may be longer.",
            blank="–",
            label="longest found",
        ),
    ],
    _distances,
    OneStudy,
    runs.DISTANCES,
)

DISTANCE_COUNTS = study_table(
    "distance-counts",
    "Distance distributions",
    "How many of the measured pairs of sites lie at each distance.",
    [
        FILES,
        REPEAT,
        Column(
            "distance",
            Unit.COUNT,
            "The number of links on the shortest path between two sites, if links may be followed both ways.",
        ),
        Column("pairs", Unit.COUNT, "The pairs of a starting site and another site that are so far apart."),
    ],
    lambda measured, _: (
        {"files": m.files, "repeat": m.repeat, "distance": distance, "pairs": pairs}
        for m in measured.measurements
        for distance, pairs in m.distributions["distance"]
    ),
    OneStudy,
    runs.DISTANCES,
)


def _diameter(selection: Selection[OneStudy, MeasuredRun]) -> Drawing:
    rows, points = [row for row in selection.rows(sort="") if row["longest_distance"]], []
    for column, label in _CURVES.items():
        points += mean_points(label, by_size((row["files"], row[column]) for row in rows))
    note = (
        "The number of links on the shortest path between two sites, if links may be followed both ways. Nine pairs in "
        "ten lie within the effective diameter. Paths start at a sample of the sites in the largest connected group."
    )
    note = sentences(note, explain_repeats(selection.basis))
    return lines("How far apart sites are", note, points, FILES_AXIS, Axis("Links"), selection.basis.run.sizes)


DIAMETER = Chart("diameter", "The effective diameter and mean distance at each size.", DISTANCES, _diameter, OneStudy)

TABLES: list[AnyTable] = [DISTANCES, DISTANCE_COUNTS]
