"""The communities of a study's largest sample, and the sites that its networks draw."""

from dataclasses import dataclass

import pyarrow as pa
import pyarrow.parquet as pq

from ingest.formats.type_names import type_in_words
from studies.builds.runs import MEMBERS_FILE, NAMED_COMMUNITIES
from studies.charts.declaration import Chart, Drawing
from studies.graph.limits import NETWORK_SITES, PARTITION_SITES
from studies.graph.networks.captions import describe_network
from studies.graph.networks.colouring import Colouring, by_community, by_type, typed_sites
from studies.graph.networks.membership import MEMBERS_SCHEMA
from studies.graph.scaling.basis import MeasuredRun, OneStudy
from studies.graph.scaling.tables import SITE, study_table
from studies.graph.tables import DOMAINS
from studies.site_types.typed_rows import require_types, type_column
from studies.tables.declaration import AnyTable, Column, Query, Row, Unit
from studies.tables.fields import choice_field, optional_integer_field
from studies.tables.selection import Selection

_HEIGHT = 960  # of the view in three dimensions, with its legend

_COMMUNITY = Column("community", Unit.COUNT, "The community's number. 1 is the largest.")
_COMMUNITY_NAME = Column(
    "community_name",
    Unit.TEXT,
    "The language of the community's sites, if that is known, and its top three sites.",
    label="name",
)
_LANGUAGE = Column(
    "language", Unit.LANGUAGE, "The site's language. A domain has that of most of its pages that were read."
)
_PAGERANK = DOMAINS.column("pagerank")


@dataclass(frozen=True)
class OneCommunity(OneStudy):
    community: int | None = optional_integer_field("Community", "Only the members of the one with this number.")


@dataclass(frozen=True)
class Colours(OneStudy):
    colour: str = choice_field(
        "Colour by", "What the colours stand for.", [("community", "Community"), ("type", "Site type")]
    )


def stored_members(measured: MeasuredRun | None) -> dict[str, pa.Table]:
    """As a query's frames."""
    if not (measured and measured.run.network):
        return {"members": MEMBERS_SCHEMA.empty_table()}
    return {"members": pq.read_table(pa.BufferReader(measured.file(MEMBERS_FILE)))}


def _communities(measured: MeasuredRun, _: OneStudy) -> Query:
    sql = """
        SELECT community, community_name, community_language AS language, count(*) AS sites,
            sum(linking_members)::BIGINT AS links
        FROM members GROUP BY ALL
    """
    return Query(sql, frames=stored_members(measured))


def _members(measured: MeasuredRun, chosen: OneCommunity) -> Query:
    sql = "FROM members WHERE community = coalesce($community, community)"
    return Query(sql, {"community": chosen.community}, stored_members(measured))


COMMUNITIES = study_table(
    "communities",
    "Communities",
    "Groups of sites that link mostly among themselves. The Leiden algorithm finds them among up to "
    f"{PARTITION_SITES:,} best linked sites of the first repeat's largest sample.",
    [
        _COMMUNITY,
        _COMMUNITY_NAME,
        Column(
            "language",
            Unit.LANGUAGE,
            "The language of at least 60% of the community's sites that have one, if three or more have.",
        ),
        Column("sites", Unit.COUNT, "The sites in the community."),
        Column("links", Unit.COUNT, "The links from one site of the community to another."),
    ],
    _communities,
    OneStudy,
    NAMED_COMMUNITIES,
    order="community",
)

MEMBERS = study_table(
    "community-members",
    "Members of the communities",
    "The sites of each community, with the leading ones first.",
    [
        _COMMUNITY,
        _COMMUNITY_NAME,
        Column(
            "rank",
            Unit.COUNT,
            "The site's place in its community, by the members that link to it and then by PageRank.",
        ),
        SITE,
        _LANGUAGE,
        Column(
            "linking_members",
            Unit.COUNT,
            "The sites of the same community that link to this one.",
            label="linking members",
        ),
        _PAGERANK,
    ],
    _members,
    OneCommunity,
    NAMED_COMMUNITIES,
    order="community, rank",
)

NETWORK = study_table(
    "network-sites",
    "Sites in the network views",
    f"The sites that are drawn, up to {NETWORK_SITES}, from the first repeat's largest sample.",
    [
        SITE,
        _PAGERANK,
        _COMMUNITY,
        _COMMUNITY_NAME,
        _LANGUAGE,
        type_column("The kind of site, judged from the whole dataset."),
    ],
    lambda measured, _: sorted(typed_sites(measured.build, measured.run), key=lambda site: -site["pagerank"]),
    OneStudy,
)


def colouring_of(selection: Selection[Colours, MeasuredRun]) -> Colouring:
    measured = selection.basis
    if selection.parameters.colour == "community":
        return by_community(measured.run.drawn_sites)
    require_types(measured.build)
    return by_type(typed_sites(measured.build, measured.run))


def _globe(selection: Selection[Colours, MeasuredRun]) -> Drawing:
    run, colouring = selection.basis.run, colouring_of(selection)
    sites = [
        site
        | {
            "index": index,
            "subject": ("domain", site["site"]),
            "tip": f"{site['site']}: {_group_of(site, colouring)}, PageRank {site['pagerank']:.3g}",
        }
        for index, site in enumerate(colouring.coloured_sites())
    ]
    links = [{"source": source, "target": target} for source, target in (run.network or {}).get("links", [])]
    data = {"sites": sites, "links": links, "legend": [group._asdict() for group in colouring.legend()]}
    note = describe_network(run, colouring)
    return Drawing("The network in three dimensions", note, "globe", data, height=_HEIGHT, warning=colouring.warning)


def _group_of(site: Row, colouring: Colouring) -> str:
    return f"type {type_in_words(site['type'])}" if colouring.field == "type" else f"community {site['community']:,}"


GLOBE = Chart(
    "communities-3d", "The network by community or by type, in a view that rotates and zooms.", NETWORK, _globe, Colours
)

TABLES: list[AnyTable] = [NETWORK, COMMUNITIES, MEMBERS]
