"""How many sites there are of each type, and what other studies' tables by type share."""

from dataclasses import replace

from ingest.formats.type_names import ESTIMATE, SITE_TYPES, type_in_words
from studies.builds.needs import Need
from studies.crawl.needs import HAS_TRAITS
from studies.site_types.typed_rows import type_column
from studies.tables.declaration import NOT_IN_DATA, Column, Query, Table, Unit
from studies.tables.parameters import Parameters
from studies.tables.presentation import THIN, Presentation

HAS_OTHER_TYPES = Need("sites of a second type", lambda build: build.has(HAS_TRAITS) and not build.manifest.chosen_type)
THIN_SITES = 5  # a type's figures are thin if it has fewer

DESCRIBES_PAGES = "A type describes the pages sampled, so a company's blog can make it a publication."
_UNEVEN = (
    "The model that estimates types misses more shops and companies than publications, above all outside English, so "
    "the types' sizes are not those of the web."
)

TYPE = type_column(f"The kind of site: {', '.join(map(type_in_words, SITE_TYPES))}. {ESTIMATE}")


def thin_by(column: str) -> Presentation:
    return Presentation(doubts=lambda row: [THIN] if row[column] < THIN_SITES else [])


_SITE_TYPES = """
    SELECT type,
        if($chosen IN ('', type), COLUMNS('^(hosts|pages)$'), NULL),
        linked_hosts,
        100 * hosts / nullif(sum(hosts) OVER (), 0) AS host_share,
        100 * pages / nullif(sum(pages) OVER (), 0) AS page_share
    FROM site_types
"""


TYPES: Table[Parameters] = Table(
    "site-types",
    "Site types",
    "The crawled hosts of each type, their pages, and the hosts that are only linked to.",
    [
        replace(TYPE, subject="hosts-of-type"),
        Column("hosts", Unit.COUNT, "The hosts of this type that were read.", blank=NOT_IN_DATA),
        Column("pages", Unit.COUNT, "All the pages that were read from those hosts.", blank=NOT_IN_DATA),
        Column(
            "host_share",
            Unit.PERCENT,
            "The type's share of all the hosts that were read.",
            HAS_OTHER_TYPES,
            label="share of hosts",
        ),
        Column(
            "page_share",
            Unit.PERCENT,
            "The type's share of all the pages that were read.",
            HAS_OTHER_TYPES,
            label="share of pages",
        ),
        Column(
            "linked_hosts",
            Unit.COUNT,
            "The hosts of this type that were not read, and are only linked to. The model judges only pages.",
            label="only linked to",
        ),
    ],
    order="hosts DESC, type",
    query=lambda basis, _: Query(_SITE_TYPES, {"chosen": basis.build.manifest.chosen_type}),
    parameters=Parameters,
    need=HAS_TRAITS,
    reads=["site_types"],
    caveats=lambda *_: [DESCRIBES_PAGES, _UNEVEN],
)
