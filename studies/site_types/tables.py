"""Sites by type: how many there are, how they link, and what they load."""

from dataclasses import dataclass, replace

from studies.builds.needs import Need
from studies.crawl.needs import HAS_OTHER_DOMAINS, HAS_TRAITS
from studies.crawl.type_names import ESTIMATE, SITE_TYPES
from studies.crawl.typed_rows import of_type, type_column, type_field, type_in_words
from studies.scripts.tables.caveats import LOWER_BOUNDS, gaps
from studies.scripts.tables.columns import LIBRARY
from studies.tables.basis import Basis
from studies.tables.declaration import NOT_IN_DATA, AnyTable, Column, Query, Table, Unit
from studies.tables.filters import Search
from studies.tables.parameters import Parameters
from studies.tables.presentation import THIN, Presentation

HAS_OTHER_TYPES = Need("sites of a second type", lambda build: build.has(HAS_TRAITS) and not build.manifest.chosen_type)
THIN_SITES = 5  # a type's figures are thin if it has fewer

DESCRIBES_PAGES = "A type describes the pages sampled, so a company's blog can make it a publication."
_UNEVEN = (
    "The model that estimates types misses more shops and companies than publications, above all outside English, so "
    "the types' sizes are not those of the web."
)

_TYPE = type_column(f"The kind of site: {', '.join(map(type_in_words, SITE_TYPES))}. {ESTIMATE}")


def _thin_by(column: str) -> Presentation:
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
        replace(_TYPE, subject="hosts-of-type"),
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

# A domain that was not crawled has no known out-links, and is there only because it has an in-link.
_DEGREES = """
    SELECT
        type,
        count(*) AS domains,
        avg(in_degree) AS mean_in_degree,
        median(in_degree) AS median_in_degree,
        avg(out_degree) AS mean_out_degree,
        median(out_degree) AS median_out_degree
    FROM domains
    WHERE pages > 0
    GROUP BY type
"""

DEGREES: Table[Parameters] = Table(
    "type-degrees",
    "Links by type",
    "The domains that a crawled domain links to, and those that link to it.",
    [
        replace(_TYPE, subject="domains-of-type"),
        Column("domains", Unit.COUNT, "The domains of this type that were read."),
        Column(
            "mean_in_degree",
            Unit.NUMBER,
            "The mean number of domains that link to a domain of this type.",
            HAS_OTHER_DOMAINS,
            label="mean links in",
        ),
        Column(
            "median_in_degree",
            Unit.NUMBER,
            "The median number of domains that link to a domain of this type.",
            HAS_OTHER_DOMAINS,
            label="median links in",
        ),
        Column(
            "mean_out_degree",
            Unit.NUMBER,
            "The mean number of domains that a domain of this type links to.",
            label="mean links out",
        ),
        Column(
            "median_out_degree",
            Unit.NUMBER,
            "The median number of domains that a domain of this type links to.",
            label="median links out",
        ),
    ],
    order="domains DESC, type",
    query=lambda *_: Query(_DEGREES),
    parameters=Parameters,
    need=HAS_TRAITS,
    reads=["domains", "site_types"],
    costly=True,
    caveats=lambda *_: [DESCRIBES_PAGES, "Only the links in the sample count, so these numbers grow with it."],
    present=lambda *_: _thin_by("domains"),
)


@dataclass(frozen=True)
class LibraryFilters(Search):
    type: str = type_field("Only the hosts of this type.")


_LIBRARIES = """(
    SELECT used.*,
        100 * used.hosts / site_types.hosts AS host_share,
        100 * used.pages / site_types.pages AS page_share,
        site_types.hosts AS type_hosts
    FROM type_libraries AS used JOIN site_types USING (type)
)"""


def _libraries(basis: Basis, filters: LibraryFilters) -> Query:
    return (filters.matching("library") & of_type(basis.build, filters.type)).applied_to(_LIBRARIES)


def _library_caveats(basis: Basis, _: LibraryFilters) -> list[str]:
    return [DESCRIBES_PAGES, LOWER_BOUNDS, *gaps(basis.build)]


LIBRARIES = Table(
    "type-libraries",
    "Libraries by type",
    "The libraries that the hosts of each type load.",
    [
        _TYPE,
        LIBRARY,
        Column("hosts", Unit.COUNT, "The hosts of this type with a page that loads the library."),
        Column("pages", Unit.COUNT, "The pages of those hosts that load the library."),
        Column(
            "host_share",
            Unit.PERCENT,
            "Of the hosts of this type that were read, the share that loads the library.",
            label="share of hosts",
        ),
        Column(
            "page_share",
            Unit.PERCENT,
            "Of the pages on hosts of this type, the share that loads the library.",
            label="share of pages",
        ),
        Column("type_hosts", Unit.COUNT, "All hosts of this type that were read.", label="out of hosts"),
    ],
    order="hosts DESC, type, library",
    query=_libraries,
    parameters=LibraryFilters,
    need=HAS_TRAITS,
    reads=["type_libraries", "site_types"],
    caveats=_library_caveats,
    present=lambda *_: _thin_by("type_hosts"),
)

TABLES: list[AnyTable] = [TYPES, DEGREES, LIBRARIES]
