"""What a scaling study measured."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from studies.graph.limits import TOP_SITES
from studies.graph.needs import HAS_RANDOM_FILES
from studies.graph.scaling.basis import MeasuredRun, OneStudy, measured_run
from studies.tables.declaration import AnyTable, Column, Query, Row, Table, Unit, computed_rows
from studies.tables.fields import choice_field
from studies.tables.formatting import counted

P = TypeVar("P", bound=OneStudy)

SITE_MEASURES = {"in_degree": "links in", "out_degree": "links out", "pagerank": "PageRank"}

FILES = Column("files", Unit.COUNT, "The number of archive files in the sample.")
REPEAT = Column("repeat", Unit.COUNT, "Which random draw of the files it is, counted from 1.")
DIRECTION = Column(
    "direction",
    Unit.TEXT,
    "Whether links to a site or links from it are counted.",
    words={"in": "links in", "out": "links out"},
)
SITE = Column("site", Unit.TEXT, "A domain, or a host in a study of hosts.", subject="domain")


def study_table(
    name: str,
    title: str,
    description: str,
    columns: Sequence[Column],
    rows: Callable[[MeasuredRun, P], Iterable[Row] | Query],
    parameters: type[P],
    results: str = "",
    order: str = "position",
) -> Table[P, MeasuredRun]:
    """`results` are those that it shows, if a run may lack them. Rows that come as a query need an `order`."""

    def query(measured: MeasuredRun, chosen: P) -> Query:
        found = rows(measured, chosen)
        return found if isinstance(found, Query) else computed_rows(columns, list(found))

    rests_on = partial(measured_run, results=results)
    return Table(
        name,
        title,
        description,
        columns,
        order,
        query,
        parameters,
        HAS_RANDOM_FILES,
        rests_on=rests_on,
        caveats=lambda measured, _: [describe_setup(measured)],
    )


def describe_setup(measured: MeasuredRun) -> str:
    run = measured.run
    setup = f"Study {measured.found.number}: {run.level} graph, {counted(run.repeats, 'repeat')}, seed {run.seed}."
    return setup if measured.can_be_pinned() else f"{setup} It is not finished."


@dataclass(frozen=True)
class Degrees(OneStudy):
    direction: str = choice_field("Direction", "One direction only.", [("", "Both"), *DIRECTION.words.items()])

    def directions(self) -> list[str]:
        return [self.direction] if self.direction else ["in", "out"]


@dataclass(frozen=True)
class TopSites(OneStudy):
    measure: str = choice_field("Measure", "One measure only.", [("", "All"), *SITE_MEASURES.items()])


def _new_share(name: str, nouns: str) -> Column:
    description = f"Of the {nouns} in the files that this size adds, the share that no earlier file had."
    return Column(name, Unit.PERCENT, description, blank="–", label=f"new {nouns}")


SCALING = study_table(
    "scaling",
    "Graph measures by sample size",
    "One row for each sample of a scaling study.",
    [
        FILES,
        REPEAT,
        Column("vertices", Unit.COUNT, "The sites that were read or linked to: the graph's vertices.", label="sites"),
        Column(
            "crawled",
            Unit.COUNT,
            "The sites with a page in the sample. No link from any other site can be known.",
            label="sites read",
        ),
        Column(
            "edges",
            Unit.COUNT,
            "The links from one site to another, each counted once: the graph's edges.",
            label="links",
        ),
        Column(
            "density",
            Unit.NUMBER,
            "The share of all possible links between the sites that exist, from 0 to 1.",
            blank="–",
        ),
        Column(
            "weak_components",
            Unit.COUNT,
            "The number of separate groups of sites, if links may be followed both ways.",
            label="weak components",
        ),
        Column(
            "largest_weak",
            Unit.COUNT,
            "The sites in the largest group that is connected, if links may be followed both ways.",
            label="largest weak component",
        ),
        Column(
            "strong_components",
            Unit.COUNT,
            "The number of groups in which every site can reach every other by following links.",
            label="strong components",
        ),
        Column(
            "largest_strong",
            Unit.COUNT,
            "The sites in the largest group in which every site can reach every other by following links.",
            label="largest strong component",
        ),
        Column(
            "bow_tie_core",
            Unit.COUNT,
            "The sites in the core of the web's “bow-tie”: the largest group that can all reach each other.",
            label="core",
        ),
        Column(
            "bow_tie_in", Unit.COUNT, "The sites outside the core from which links lead to it.", label="leads to core"
        ),
        Column(
            "bow_tie_out",
            Unit.COUNT,
            "The sites outside the core to which links lead from it.",
            label="reached from core",
        ),
        Column(
            "bow_tie_rest", Unit.COUNT, "The sites that neither lead to the core nor are reached from it.", label="rest"
        ),
        Column(
            "communities",
            Unit.COUNT,
            "The number of groups of sites that link mostly among themselves, as label propagation finds them: "
            "each site joins the group of most of its neighbours.",
        ),
        Column(
            "singleton_share",
            Unit.PERCENT,
            "The share of communities that have only one site.",
            blank="–",
            label="one-site communities",
        ),
        Column(
            "stable",
            Unit.FLAG,
            "Whether the search for communities settled before its limit of rounds.",
            label="settled",
        ),
        _new_share("new_vertex_share", "sites"),
        _new_share("new_edge_share", "links"),
    ],
    lambda measured, _: ({"files": m.files, "repeat": m.repeat, **m.figures} for m in measured.measurements),
    OneStudy,
)

DEGREES = study_table(
    "degrees",
    "Sites by number of links",
    "How many sites have each number of links, in each sample.",
    [
        FILES,
        REPEAT,
        DIRECTION,
        Column(
            "degree",
            Unit.COUNT,
            "The number of links that a site has in that direction, also called its degree.",
            label="links",
        ),
        Column("vertices", Unit.COUNT, "The sites with exactly that many links.", label="sites"),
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
        Column("size", Unit.COUNT, "The number of sites in a community."),
        Column("communities", Unit.COUNT, "The communities of exactly that size."),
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
        Column(
            "measure", Unit.TEXT, "What the sites are ranked by: links in, links out or PageRank.", words=SITE_MEASURES
        ),
        FILES,
        REPEAT,
        Column("rank", Unit.COUNT, "The site's place. Equal values share the better one."),
        SITE,
        Column("value", Unit.NUMBER, "The site's number of links, or its PageRank."),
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
