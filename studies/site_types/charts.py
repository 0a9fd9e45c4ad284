from collections import Counter
from dataclasses import replace

from studies.charts.colours import OTHER
from studies.charts.counted import among_names
from studies.charts.declaration import AnyChart, Chart, Drawing
from studies.charts.shapes import Bar, Cell, bars, heat_map
from studies.crawl.needs import HAS_OTHER_DOMAINS
from studies.crawl.type_names import ESTIMATE, SITE_TYPES, UNKNOWN
from studies.crawl.typed_rows import type_in_words
from studies.site_types import tables
from studies.site_types.tables import HAS_OTHER_TYPES, LibraryFilters
from studies.tables.formatting import counted, first_of, number, percent, sentences, whole_percent
from studies.tables.parameters import Parameters
from studies.tables.selection import Selection

_MOST_LIBRARIES = 15


def _estimated(drawing: Drawing) -> Drawing:
    return replace(drawing, warning=sentences(ESTIMATE, drawing.warning))


def _draw_hosts(selection: Selection[Parameters]) -> Drawing:
    selection.build.require(HAS_OTHER_TYPES)
    entries = [
        Bar(
            type_in_words(row["type"]),
            row["hosts"],
            f"{row['hosts']:,} ({percent(row['host_share'])})",
            ("hosts-of-type", row["type"]),
            colour=OTHER if row["type"] == UNKNOWN else None,
        )
        for row in selection.rows(sort="")
        if row["hosts"]
    ]
    return _estimated(
        bars("Hosts by type", "The number of crawled hosts, and their share of all crawled hosts.", entries)
    )


def _draw_degrees(selection: Selection[Parameters]) -> Drawing:
    entries = [
        Bar(
            type_in_words(row["type"]),
            row[column],
            number(row[column]),
            ("domains-of-type", row["type"]),
            series,
            doubts=selection.presentation.doubts(row),
        )
        for row in selection.rows(sort="")
        for column, series in (("mean_out_degree", "domains it links to"), ("mean_in_degree", "domains linking to it"))
        if row[column] is not None
    ]
    incoming = ", and that link to it" * selection.build.has(HAS_OTHER_DOMAINS)
    note = f"The mean number of domains that a crawled domain of each type links to{incoming}."
    return _estimated(bars("Links by type of site", f"{note} A few large sites can decide a mean.", entries))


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
    return _estimated(heat_map(title, note, cells, [*top, *map(type_in_words, SITE_TYPES)]))


HOSTS = Chart("hosts-by-type", "The crawled hosts of each type.", tables.TYPES, _draw_hosts, Parameters)
DEGREES = Chart(
    "degrees-by-type", "The mean numbers of links in and out for each type.", tables.DEGREES, _draw_degrees, Parameters
)
LIBRARIES = Chart(
    "libraries-by-type", "The top libraries on each type of site.", tables.LIBRARIES, _draw_libraries, LibraryFilters
)

CHARTS: list[AnyChart] = [HOSTS, DEGREES, LIBRARIES]
