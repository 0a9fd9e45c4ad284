"""What the sites of each type load."""

from collections import Counter
from dataclasses import dataclass

from ingest.formats.type_names import SITE_TYPES, type_in_words
from studies.charts.counted import among_names
from studies.charts.declaration import Chart, Drawing
from studies.charts.shapes import Cell, heat_map
from studies.crawl.needs import HAS_TRAITS
from studies.scripts.tables.caveats import LOWER_BOUNDS, gaps
from studies.scripts.tables.columns import LIBRARY
from studies.site_types.charts import estimated
from studies.site_types.tables import DESCRIBES_PAGES, TYPE, thin_by
from studies.site_types.typed_rows import of_type, type_field
from studies.tables.declaration import Column, Table, Unit
from studies.tables.filters import Search
from studies.tables.formatting import counted, first_of, percent, sentences, whole_percent
from studies.tables.selection import Selection

_MOST_LIBRARIES = 15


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


TYPE_LIBRARIES = Table(
    "type-libraries",
    "Libraries by type",
    "The libraries that the hosts of each type load.",
    [
        TYPE,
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
    query=lambda basis, chosen: (chosen.matching("library") & of_type(basis.build, chosen.type)).applied_to(_LIBRARIES),
    parameters=LibraryFilters,
    need=HAS_TRAITS,
    reads=["type_libraries", "site_types"],
    caveats=lambda basis, _: [DESCRIBES_PAGES, LOWER_BOUNDS, *gaps(basis.build)],
    present=lambda *_: thin_by("type_hosts"),
)


def _draw_libraries(selection: Selection[LibraryFilters]) -> Drawing:
    rows, hosts = selection.rows(sort=""), Counter[str]()
    for row in rows:
        hosts[row["library"]] += row["hosts"]
    top = sorted(hosts, key=lambda library: (-hosts[library], library))[:_MOST_LIBRARIES]
    cells = [
        Cell(
            row["library"],
            type_in_words(row["type"]),
            row["host_share"],
            whole_percent(row["host_share"]),
            f"{row['library']}, {type_in_words(row['type'])}: {row['hosts']:,} of {counted(row['type_hosts'], 'host')} "
            f"({percent(row['host_share'])})",
            ("library", row["library"]),
            selection.presentation.doubts(row),
        )
        for row in rows
        if row["library"] in top
    ]
    note = sentences(
        "The percentage of a type's crawled hosts that load each library. Those on the most hosts come first.",
        first_of(len(top), len(hosts)),
    )
    title = f"Top libraries by type of site{among_names(selection.parameters)}"
    return estimated(heat_map(title, note, cells, [*top, *map(type_in_words, SITE_TYPES)]))


LIBRARIES_BY_TYPE = Chart(
    "libraries-by-type", "The top libraries on each type of site.", TYPE_LIBRARIES, _draw_libraries, LibraryFilters
)
