"""How links are spread over the domains of a whole graph, beside those of a sample."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
from django.core.cache import cache

from studies.builds.lists import Lists
from studies.builds.products import Batches, PythonProducts, Rows, WorkerProduct
from studies.builds.reader import OpenBuild
from studies.charts.declaration import Chart, Drawing
from studies.charts.lines import lines
from studies.domain_graph.basis import HAS_WHOLE_GRAPH, Beside
from studies.graph.algorithms.distribution import Distribution
from studies.graph.degree_curves import degree_axes, observed_curve, power_law_curve
from studies.graph.needs import HAS_RANKS
from studies.graph.scaling.degree_fits import DEGREE_FITS, fit_degrees, judge_fit
from studies.graph.scaling.tables import DEGREES, DIRECTION
from studies.tables.declaration import Column, Query, Row, Table, Unit, computed_rows
from studies.tables.description import title_among
from studies.tables.fields import choice_field, optional_integer_field, text_field
from studies.tables.parameters import Parameters
from studies.tables.reading import fetch_once
from studies.tables.selection import Selection

PRODUCTS = PythonProducts()

_SEED = 1  # of the simulations behind a fit
_FIT_COLUMNS = DEGREE_FITS.columns[DEGREE_FITS.columns.index(DIRECTION) :]
_FIT_SCHEMA = pa.schema({one.name: one.arrow_type for one in _FIT_COLUMNS if one.name not in ("verdict", "sentence")})
_DATASET = Column("dataset", Unit.TEXT, "The whole graph, or the dataset that it is compared with.")
# In a sample, the links out of a domain that was not read are unknown.
_OF_A_SAMPLE = {
    "in": "SELECT in_degree AS degree, count(*) AS domains FROM domains GROUP BY ALL",
    "out": "SELECT out_degree AS degree, count(*) AS domains FROM domains WHERE pages > 0 GROUP BY ALL",
}


@PRODUCTS.declare(WorkerProduct, _FIT_SCHEMA, "domain_graph.whole_degrees")
def fitted_degrees(_: Lists, scratch: Path, degrees: Batches) -> Rows:
    """A row is the fit of one direction, if that has enough domains for one."""
    rows = [row for batch in degrees for row in batch.to_pylist()]
    for direction in DIRECTION.words:
        if fit := fit_degrees(_distribution([row for row in rows if row["direction"] == direction]), _SEED):
            yield pa.RecordBatch.from_pylist([fit | {"direction": direction}], _FIT_SCHEMA)


@dataclass(frozen=True)
class DegreeFilters(Parameters):
    other: str = text_field("Beside", "A dataset of pages, or another release.", 64)
    direction: str = choice_field("Direction", "Which links are counted.", list(DIRECTION.words.items()))
    other_v: int | None = optional_integer_field("Its version", "Which version of that. By default, its latest.")


def has_degrees(build: OpenBuild) -> bool:
    return build.has(HAS_WHOLE_GRAPH) or build.has(HAS_RANKS)


def _beside(build: OpenBuild, filters: DegreeFilters) -> Beside:
    other = build.open_other(filters.other, filters.other_v) if filters.other else None
    if other and not has_degrees(other):
        other.require(HAS_RANKS)
    return Beside(build, other if other and other.folder != build.folder else None)


def _distribution(rows: list[Row]) -> Distribution:
    return Distribution.from_pairs([(row["degree"], row["domains"]) for row in rows])


def _degrees_of(build: OpenBuild, direction: str) -> Distribution:
    whole = f"FROM whole_degrees WHERE direction = '{direction}'"
    sql = whole if build.has(HAS_WHOLE_GRAPH) else _OF_A_SAMPLE[direction]
    return _distribution(fetch_once(build, Query(f"{sql} ORDER BY degree")))


def _fit_of(build: OpenBuild, direction: str) -> Row | None:
    if build.has(HAS_WHOLE_GRAPH):
        return next(iter(fetch_once(build, Query(f"FROM whole_fits WHERE direction = '{direction}'"))), None)
    degrees = _degrees_of(build, direction)
    key = hashlib.sha256(repr(degrees.pairs()).encode()).hexdigest()
    return cache.get_or_set(f"fit-{key}", lambda: fit_degrees(degrees, _SEED), timeout=None)


def _degree_rows(both: Beside, filters: DegreeFilters) -> Iterator[Row]:
    for build in both.builds():
        for degree, domains in _degrees_of(build, filters.direction).pairs():
            yield {"dataset": build.name, "direction": filters.direction, "degree": degree, "domains": domains}


def _fits(both: Beside, filters: DegreeFilters) -> Query:
    direction = filters.direction
    verdicts = (judge_fit(direction, _fit_of(one, direction)) | {"dataset": one.name} for one in both.builds())
    return computed_rows(WHOLE_FITS.columns, [one | {"direction": direction} for one in verdicts])


def _caveats(both: Beside, filters: DegreeFilters) -> list[str]:
    if not both.other or both.other.has(HAS_WHOLE_GRAPH):
        return both.describe_other()
    unread = " Its links out are those of the domains that it read." * (filters.direction == "out")
    return [f"A sample has only hyperlinks, and only those of the pages that it read.{unread}", *both.describe_other()]


def _draw(selection: Selection[DegreeFilters, Beside]) -> Drawing:
    both, direction, points = selection.basis, selection.parameters.direction, []
    for build in both.builds():
        degrees, title = _degrees_of(build, direction), title_among(build, both.builds())
        points += observed_curve(title, degrees, direction)
        if fit := _fit_of(build, direction):
            points += power_law_curve(f"{title}, fitted", fit, degrees.total)
    note = (
        f"The share of domains that have at least so many links {direction}. A power law, in which a few have very "
        "many, would be a straight line. Each dashed one is the power law that fits best."
    )
    return lines(f"Domains by their number of links {direction}", note, points, *degree_axes(direction))


WHOLE_DEGREES: Table[DegreeFilters, Beside] = Table(
    "whole-degrees",
    "Domains by number of links",
    "How many domains have each number of links, in the whole graph and in a dataset beside it.",
    [
        _DATASET,
        DIRECTION,
        DEGREES.column("degree"),
        Column("domains", Unit.COUNT, "The domains with exactly that many links."),
    ],
    "position",
    lambda both, filters: computed_rows(WHOLE_DEGREES.columns, list(_degree_rows(both, filters))),
    DegreeFilters,
    HAS_WHOLE_GRAPH,
    reads=["whole_degrees", "whole_fits"],
    rests_on=_beside,
    caveats=_caveats,
)

WHOLE_FITS = Table(
    "whole-fits",
    "Is the whole graph a power law?",
    "Whether the highest numbers of links follow a power law, in which a few domains have very many, or its rival, a "
    "log-normal curve.",
    [_DATASET, *_FIT_COLUMNS],
    "position",
    _fits,
    DegreeFilters,
    HAS_WHOLE_GRAPH,
    reads=["whole_fits"],
    rests_on=_beside,
    caveats=_caveats,
)

DEGREE_CHART = Chart(
    "whole-degree-distribution", "How many links lead to or from each domain.", WHOLE_DEGREES, _draw, DegreeFilters
)
