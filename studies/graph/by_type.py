"""How the sites of each type link."""

from collections.abc import Iterator
from dataclasses import replace

from ingest.formats.type_names import type_in_words
from studies.builds.needs import Need
from studies.charts.declaration import Chart, Drawing
from studies.charts.shapes import Bar, bars
from studies.crawl.needs import HAS_OTHER_DOMAINS, HAS_TRAITS
from studies.site_types.charts import estimated
from studies.site_types.tables import DESCRIBES_PAGES, TYPE, thin_by
from studies.tables.declaration import Column, Query, Table, Unit
from studies.tables.formatting import number
from studies.tables.parameters import Parameters
from studies.tables.selection import Selection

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


def _averages(way: str, relation: str, need: Need | None = None) -> Iterator[Column]:
    for average in ("mean", "median"):
        description = f"The {average} number of domains that {relation}."
        yield Column(f"{average}_{way}_degree", Unit.NUMBER, description, need, label=f"{average} links {way}")


TYPE_DEGREES: Table[Parameters] = Table(
    "type-degrees",
    "Links by type",
    "The domains that a crawled domain links to, and those that link to it.",
    [
        replace(TYPE, subject="domains-of-type"),
        Column("domains", Unit.COUNT, "The domains of this type that were read."),
        *_averages("in", "link to a domain of this type", HAS_OTHER_DOMAINS),
        *_averages("out", "a domain of this type links to"),
    ],
    order="domains DESC, type",
    query=lambda *_: Query(_DEGREES),
    parameters=Parameters,
    need=HAS_TRAITS,
    reads=["domains", "site_types"],
    costly=True,
    caveats=lambda *_: [DESCRIBES_PAGES, "Only the links in the sample count, so these numbers grow with it."],
    present=lambda *_: thin_by("domains"),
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
    return estimated(bars("Links by type of site", f"{note} A few large sites can decide a mean.", entries))


DEGREES_BY_TYPE = Chart(
    "degrees-by-type", "The mean numbers of links in and out for each type.", TYPE_DEGREES, _draw_degrees, Parameters
)
