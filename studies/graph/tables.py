"""What a study measured, and the domains of the whole graph."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from studies.graph.limits import NETWORK_SITES, TOP_SITES
from studies.graph.parameters import SITE_MEASURES, Degrees, OneStudy, TopSites
from studies.tables.declaration import Column, Query, Row, Table, Unit, computed_rows
from studies.tables.filters import Search, equal_to_given
from studies.tables.parameters import domain_field

FILES = Column("files", Unit.COUNT, "The sample's size.")
_REPEAT = Column("repeat", Unit.COUNT, "Which draw, from 1.")
_SITE = Column("site", Unit.TEXT, "A domain, or a host in a study of hosts.", subject="domain")


def study_table(
    name: str,
    title: str,
    description: str,
    columns: Sequence[Column],
    rows: Callable[[Any], Iterable[Row]],
    parameters: type[OneStudy] = OneStudy,
) -> Table:
    return Table(
        name,
        title,
        description,
        columns,
        "position",
        lambda chosen: computed_rows(columns, list(rows(chosen))),
        parameters,
    )


SCALING = study_table(
    "scaling",
    "Graph measures by sample size",
    "One row for each sample of a scaling study.",
    [
        FILES,
        _REPEAT,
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
    lambda chosen: ({"files": m.files, "repeat": m.repeat, **m.figures} for m in chosen.measurements),
)

DEGREES = study_table(
    "degrees",
    "Degree distributions",
    "How many vertices have each number of links, in each sample.",
    [
        FILES,
        _REPEAT,
        Column("direction", Unit.TEXT, "in or out."),
        Column("degree", Unit.COUNT, "A number of links."),
        Column("vertices", Unit.COUNT, "Vertices with exactly that many."),
    ],
    lambda chosen: (
        {"files": m.files, "repeat": m.repeat, "direction": direction, "degree": degree, "vertices": vertices}
        for m in chosen.measurements
        for direction in ("in", "out")
        if chosen.get("direction") in ("", direction)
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
        _REPEAT,
        Column("size", Unit.COUNT, "A number of vertices."),
        Column("communities", Unit.COUNT, "Communities of exactly that size."),
    ],
    lambda chosen: (
        {"files": m.files, "repeat": m.repeat, "size": size, "communities": communities}
        for m in chosen.measurements
        for size, communities in m.distributions["community_size"]
    ),
)

TOP_SITES_TABLE = study_table(
    "top-sites",
    "Top sites",
    f"The top {TOP_SITES} sites of each sample by each measure, and the place in it of those that lead the largest.",
    [
        Column("measure", Unit.TEXT, "in_degree, out_degree or pagerank."),
        FILES,
        _REPEAT,
        Column("rank", Unit.COUNT, "The site's place. Equal values share the better one."),
        _SITE,
        Column("value", Unit.NUMBER, "Its degree or PageRank."),
    ],
    lambda chosen: (
        {"measure": measure, "files": m.files, "repeat": m.repeat, **placing}
        for measure in SITE_MEASURES
        if chosen.get("measure") in ("", measure)
        for m in sorted(chosen.measurements, key=lambda m: (-m.files, m.repeat))
        for placing in sorted(m.top_sites[measure], key=lambda placing: (placing["rank"], placing["site"]))
    ),
    TopSites,
)

NETWORK = study_table(
    "network-sites",
    "Sites in the network views",
    f"The top {NETWORK_SITES} sites by PageRank in the first repeat's largest sample.",
    [
        _SITE,
        Column("pagerank", Unit.NUMBER, "Its PageRank, with damping 0.85."),
        Column("community", Unit.COUNT, "Its community. 1 is the largest in the sample."),
    ],
    lambda chosen: (chosen.chosen.network or {"sites": []})["sites"],
)


class DomainFilters(Search):
    domain = domain_field("Domain", "Only this domain.")


def _domains(filters: DomainFilters) -> Query:
    return (filters.matching("domain") & equal_to_given(filters, "domain")).applied_to("domains")


DOMAINS = Table(
    "domains",
    "Domains",
    "The vertices of the whole domain graph.",
    [
        Column("domain", Unit.TEXT, "A registered domain that was crawled or linked to.", subject="domain"),
        Column("pages", Unit.COUNT, "Its pages in the sample."),
        Column("pagerank_rank", Unit.COUNT, "Its place by PageRank. Equal values share the better place."),
        Column("pagerank", Unit.NUMBER, "Its PageRank, with damping 0.85."),
        Column("in_degree_rank", Unit.COUNT, "Its place by in-degree."),
        Column("in_degree", Unit.COUNT, "Domains that link to it."),
        Column("out_degree_rank", Unit.COUNT, "Its place by out-degree."),
        Column("out_degree", Unit.COUNT, "Domains that it links to."),
    ],
    "pagerank_rank, domain",
    _domains,
    DomainFilters,
    reads=["domains"],
)

TABLES = [SCALING, DEGREES, COMMUNITY_SIZES, TOP_SITES_TABLE, NETWORK, DOMAINS]
