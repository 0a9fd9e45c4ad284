from dataclasses import dataclass

from ingest.formats.type_names import ESTIMATE
from studies.builds.reader import OpenBuild
from studies.crawl.needs import HAS_TEXT, HAS_TRAITS
from studies.crawl.web_ranks import describe_ranks, rank_column
from studies.groups.conditions import READS, Grouped
from studies.groups.groupings import ALL_SITES, BLANK, RANK, TYPE, grouping_of
from studies.scripts.needs import HAS_ADVISORIES, HAS_RESOURCES
from studies.scripts.tables.risk import version_caveats
from studies.site_types.tables import THIN_SITES
from studies.site_types.typed_rows import type_column
from studies.tables.basis import Basis
from studies.tables.declaration import Column, Query, Row, Subject, Table, Unit, identifier
from studies.tables.fields import choice_field, verbatim_field
from studies.tables.filters import Condition
from studies.tables.formatting import counted
from studies.tables.intervals import bounds_sql, interval_caveats, interval_columns
from studies.tables.presentation import Presentation, thin_doubts
from studies.tables.reading import fetch_columns_once, fetch_once

MATCHING, OTHERS, UNREAD = "", "others", "unread"

_READS = ("read_sites", "unread_sites", *READS)
_NOT_READ = "not read"
_BANDED = "A site is in the best band that holds it, and in no other. One with no rank is among the rest."


@dataclass(frozen=True)
class SiteChoice(Grouped):
    foremost = ("owner", "category", "library")

    group: str = verbatim_field(
        "Group", f"Only the sites of this group, as its table spells it, or “{BLANK}” for an empty cell.", 10_000
    )
    which: str = choice_field(
        "Sites",
        "Those that meet the conditions, those that were read and do not, or those that were not read.",
        [(MATCHING, "Matching"), (OTHERS, "Not matching"), (UNREAD, "Not read")],
    )


def _sites(basis: Basis, chosen: SiteChoice) -> Query:
    build, met = basis.build, chosen.met(basis.build)
    kept = {
        MATCHING: met,
        OTHERS: Condition(f"pages > 0 AND NOT ({met.sql})", met.arguments),
        UNREAD: Condition("pages = 0"),
    }[chosen.which]
    if chosen.group:
        grouping = grouping_of(build, chosen.by)
        typed = {"group": grouping.stored(chosen.group)}
        kept &= Condition(f"lower(coalesce({grouping.sql}, '{BLANK}')) = lower($group)", typed)
    cells = [f"cells[{place}] AS {identifier(name)}" for place, name in enumerate(build.manifest.headings, 1)]
    columns = ", ".join(["site, pages, language, type, rank, libraries, third_parties, vulnerable", *cells])
    # The list's columns are named last, so that none can be taken for one that the conditions name.
    return Query(f"SELECT {columns} FROM (FROM {ALL_SITES} WHERE {kept.sql})", kept.arguments)


def _list_columns(build: OpenBuild) -> list[Column]:
    return [Column(name, Unit.TEXT, "As the list has it.") for name in build.manifest.headings] if build.exists else []


def _site_caveats(basis: Basis, chosen: SiteChoice) -> list[str]:
    build = basis.build
    of_columns = [*[ESTIMATE] * build.has(HAS_TRAITS), *describe_ranks(build)]
    return list(dict.fromkeys([*of_columns, *chosen.caveats(build), *version_caveats(build)]))


SITES = Table(
    "sites",
    "Sites",
    "Each site, with how much it loads and what its list says of it.",
    [
        Column("site", Unit.TEXT, "A domain, or a listed site below one.", subject="site", holds="domain"),
        Column("pages", Unit.COUNT, "The site's pages in the dataset. A site that was not read has none."),
        Column(
            "language",
            Unit.LANGUAGE,
            "The commonest language among the site's pages, where it could be told.",
            HAS_TEXT,
            blank=_NOT_READ,
        ),
        type_column(f"The kind of site, if most of its pages agree. {ESTIMATE}"),
        rank_column("rank"),
        Column("libraries", Unit.COUNT, "The libraries and services that its pages load.", blank=_NOT_READ),
        Column(
            "third_parties",
            Unit.COUNT,
            "The hosts of other domains that its pages take a script, a stylesheet, a font or a frame from.",
            HAS_RESOURCES,
            blank=_NOT_READ,
            label="third parties",
        ),
        Column(
            "vulnerable",
            Unit.FLAG,
            "Whether a page states a version in the range of an advisory. A site that states none is not thereby safe.",
            HAS_ADVISORIES,
            blank=_NOT_READ,
        ),
    ],
    "pages DESC, rank NULLS LAST, site",
    _sites,
    SiteChoice,
    reads=_READS,
    caveats=_site_caveats,
    own_columns=_list_columns,
)

_COUNTS = f"""
    SELECT {{group}} AS "group", count(site_id) AS sites, count(site_id) FILTER ({{met}}) AS matching,
        count(*) - count(site_id) AS unread
    FROM {ALL_SITES} GROUP BY ALL ORDER BY ALL
"""
_SHARES = f"""
    SELECT *, {bounds_sql("share", "nullif(sites, 0)")}, sites < {THIN_SITES} AS thin,
        list_position($scale::VARCHAR[], "group") AS place
    FROM (SELECT *, 100 * matching / nullif(sites, 0) AS share FROM counts WHERE {{kept}})
"""


def _groups(basis: Basis, chosen: Grouped) -> Query:
    """A page's headline, chart and table all come from one pass over the sites."""
    build, met = basis.build, chosen.met(basis.build)
    grouping = grouping_of(build, chosen.by)
    counts = fetch_columns_once(build, Query(_COUNTS.format(group=grouping.sql, met=met.sql), met.arguments))
    shares = _SHARES.format(kept="sites > 0" if grouping.is_of_pages else "true")
    return Query(shares, {"scale": list(grouping.scale)}, {"counts": counts})


def count_unread(build: OpenBuild) -> int:
    return int(fetch_once(build, Query("SELECT count(*) AS sites FROM unread_sites"))[0]["sites"])


def describe_unread(build: OpenBuild) -> str:
    unread = count_unread(build)
    return f"The shares leave out {counted(unread, 'site that was', 'sites that were')} not read." * bool(unread)


def sites_of(row: Row, which: str = MATCHING) -> Subject:
    return ("group", BLANK if row["group"] is None else row["group"], which)


def _group_caveats(basis: Basis, chosen: Grouped) -> list[str]:
    build = basis.build
    return [
        *[ESTIMATE] * (chosen.by == TYPE.name),
        *[*describe_ranks(build), _BANDED] * (chosen.by == RANK.name),
        *filter(None, [describe_unread(build)]),
        *chosen.caveats(build),
        *interval_caveats(build),
    ]


def _present_groups(basis: Basis, chosen: Grouped) -> Presentation:
    grouping = grouping_of(basis.build, chosen.by)
    note = f"Matching sites {chosen.in_words()}." if chosen.is_asked else "With no condition, all sites match."
    return Presentation(
        lambda row: thin_doubts(row) if row["sites"] else [],
        {"group": grouping.in_words},
        note,
        headings={"group": grouping.label},
        named=["group"],
    )


_SHARE = Column("share", Unit.PERCENT, "Of the group's sites that were read, the share that matches.", blank=_NOT_READ)

GROUPS = Table(
    "groups",
    "Groups",
    "The share of the sites in each group that meet all the conditions.",
    [
        Column("group", Unit.TEXT, "A language, a suffix, a type, a band of ranks, or a list's own.", blank=BLANK),
        Column("sites", Unit.COUNT, "The group's sites that have pages in the dataset."),
        Column("matching", Unit.COUNT, "Those of them that meet all the conditions.", evidence=sites_of),
        _SHARE,
        *interval_columns(_SHARE),
        Column(
            "unread",
            Unit.COUNT,
            "The group's sites that were chosen or listed and have no page, which no share counts.",
            evidence=lambda row: sites_of(row, UNREAD) if row["unread"] else (),
            label="not read",
        ),
        Column("thin", Unit.FLAG, f"Whether the group has fewer than {THIN_SITES} sites that were read."),
    ],
    'place, share DESC NULLS LAST, sites DESC, "group" NULLS LAST',
    _groups,
    Grouped,
    reads=_READS,
    in_package=False,  # with no condition it says nothing that `sites` does not
    caveats=_group_caveats,
    present=_present_groups,
)
