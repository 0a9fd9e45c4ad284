"""What a scaling study measured."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from ingest.jobs.model import State
from studies.graph.limits import TOP_SITES
from studies.graph.scaling.basis import MeasuredStudy, OneStudy, measured_study
from studies.index.versions import Index
from studies.tables.declaration import AnyTable, Column, Row, Table, Unit, computed_rows
from studies.tables.fields import choice_field
from studies.tables.formatting import counted

P = TypeVar("P", bound=OneStudy)

SITE_MEASURES = {"in_degree": "In-degree", "out_degree": "Out-degree", "pagerank": "PageRank"}

FILES = Column("files", Unit.COUNT, "The sample's size.")
REPEAT = Column("repeat", Unit.COUNT, "Which draw, from 1.")
DIRECTION = Column("direction", Unit.TEXT, "in or out.")
SITE = Column("site", Unit.TEXT, "A domain, or a host in a study of hosts.", subject="domain")


def study_table(
    name: str,
    title: str,
    description: str,
    columns: Sequence[Column],
    rows: Callable[[MeasuredStudy, P], Iterable[Row]],
    parameters: type[P],
    rests_on: Callable[[Index, P], MeasuredStudy] = measured_study,
) -> Table[P, MeasuredStudy]:
    return Table(
        name,
        title,
        description,
        columns,
        order="position",
        query=lambda measured, chosen: computed_rows(columns, list(rows(measured, chosen))),
        parameters=parameters,
        rests_on=rests_on,
        caveats=study_caveats,
    )


def study_caveats(measured: MeasuredStudy, _: OneStudy) -> list[str]:
    study = measured.study
    setup = f"Study {study.pk}: {study.level} graph, {counted(study.repeats, 'repeat')}, seed {study.seed}."
    return [setup if study.state == State.DONE else f"{setup} It is not finished."]


@dataclass(frozen=True)
class Degrees(OneStudy):
    direction: str = choice_field("Degree", "One direction only.", [("", "Both"), ("in", "In"), ("out", "Out")])

    def directions(self) -> list[str]:
        return [self.direction] if self.direction else ["in", "out"]


@dataclass(frozen=True)
class TopSites(OneStudy):
    measure: str = choice_field("Measure", "One measure only.", [("", "All"), *SITE_MEASURES.items()])


SCALING = study_table(
    "scaling",
    "Graph measures by sample size",
    "One row for each sample of a scaling study.",
    [
        FILES,
        REPEAT,
        Column("vertices", Unit.COUNT, "Sites that were crawled or linked to."),
        Column("crawled", Unit.COUNT, "Vertices with a page in the sample. The rest can have no out-links."),
        Column("edges", Unit.COUNT, "Distinct directed links."),
        Column("density", Unit.NUMBER, "edges over vertices × (vertices − 1).", blank="–"),
        Column("weak_components", Unit.COUNT, "Groups that are connected if direction is ignored."),
        Column("largest_weak", Unit.COUNT, "Vertices in the largest of those."),
        Column("strong_components", Unit.COUNT, "Groups in which every vertex can reach every other."),
        Column("largest_strong", Unit.COUNT, "Vertices in the largest of those."),
        Column("bow_tie_core", Unit.COUNT, "The bow-tie's core: the largest strong component."),
        Column("bow_tie_in", Unit.COUNT, "Other vertices that can reach the core."),
        Column("bow_tie_out", Unit.COUNT, "Other vertices that the core can reach."),
        Column("bow_tie_rest", Unit.COUNT, "All remaining vertices."),
        Column("communities", Unit.COUNT, "Groups found by seeded label propagation."),
        Column("singleton_share", Unit.PERCENT, "The share of communities with one vertex.", blank="–"),
        Column("stable", Unit.FLAG, "Whether label propagation settled before its cap on rounds."),
        Column(
            "new_vertex_share",
            Unit.PERCENT,
            "Of the vertices in the files this size adds, the share that is new.",
            blank="–",
        ),
        Column(
            "new_edge_share",
            Unit.PERCENT,
            "Of the edges in the files this size adds, the share that is new.",
            blank="–",
        ),
    ],
    lambda measured, _: ({"files": m.files, "repeat": m.repeat, **m.figures} for m in measured.measurements),
    OneStudy,
)

DEGREES = study_table(
    "degrees",
    "Degree distributions",
    "How many vertices have each number of links, in each sample.",
    [
        FILES,
        REPEAT,
        DIRECTION,
        Column("degree", Unit.COUNT, "A number of links."),
        Column("vertices", Unit.COUNT, "Vertices with exactly that many."),
    ],
    lambda measured, chosen: (
        {"files": m.files, "repeat": m.repeat, "direction": direction, "degree": degree, "vertices": vertices}
        for m in measured.measurements
        for direction in chosen.directions()
        for degree, vertices in m.distributions[f"{direction}_degree"]
    ),
    Degrees,
)

COMMUNITY_SIZES = study_table(
    "community-sizes",
    "Community sizes",
    "How many communities have each size, in each sample.",
    [
        FILES,
        REPEAT,
        Column("size", Unit.COUNT, "A number of vertices."),
        Column("communities", Unit.COUNT, "Communities of exactly that size."),
    ],
    lambda measured, _: (
        {"files": m.files, "repeat": m.repeat, "size": size, "communities": communities}
        for m in measured.measurements
        for size, communities in m.distributions["community_size"]
    ),
    OneStudy,
)

TOP_SITES_TABLE = study_table(
    "top-sites",
    "Top sites",
    f"The top {TOP_SITES} sites of each sample by each measure, and the place in it of those that lead the largest.",
    [
        Column("measure", Unit.TEXT, "in_degree, out_degree or pagerank."),
        FILES,
        REPEAT,
        Column("rank", Unit.COUNT, "The site's place. Equal values share the better one."),
        SITE,
        Column("value", Unit.NUMBER, "Its degree or PageRank."),
    ],
    lambda measured, chosen: (
        {"measure": measure, "files": m.files, "repeat": m.repeat, **placing}
        for measure in SITE_MEASURES
        if chosen.measure in ("", measure)
        for m in sorted(measured.measurements, key=lambda m: (-m.files, m.repeat))
        for placing in sorted(m.top_sites[measure], key=lambda placing: (placing["rank"], placing["site"]))
    ),
    TopSites,
)

TABLES: list[AnyTable] = [SCALING, DEGREES, COMMUNITY_SIZES, TOP_SITES_TABLE]
