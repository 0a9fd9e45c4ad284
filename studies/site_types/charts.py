from dataclasses import replace

from ingest.formats.type_names import ESTIMATE, UNKNOWN, type_in_words
from studies.charts.colours import OTHER
from studies.charts.declaration import Chart, Drawing
from studies.charts.shapes import Bar, bars
from studies.site_types import tables
from studies.site_types.tables import HAS_OTHER_TYPES
from studies.tables.formatting import percent, sentences
from studies.tables.parameters import Parameters
from studies.tables.selection import Selection


def estimated(drawing: Drawing) -> Drawing:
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
    return estimated(
        bars("Hosts by type", "The number of crawled hosts, and their share of all crawled hosts.", entries)
    )


HOSTS = Chart("hosts-by-type", "The crawled hosts of each type.", tables.TYPES, _draw_hosts, Parameters)
