from dataclasses import dataclass
from functools import partial

from ingest.formats.language.codes import language_name
from studies.charts.counted import MAX_BARS
from studies.charts.declaration import AnyChart, Chart, Drawing
from studies.charts.shapes import Bar, bars
from studies.crawl.needs import HAS_OTHER_LANGUAGES
from studies.languages.filters import LinkFilters, OneLinkFilters
from studies.languages.measured import as_measured
from studies.languages.pair_charts import ChordOptions, caption, draw_chord, draw_matrix, draw_partners, titled
from studies.languages.tables import LANGUAGE_PAIRS, LANGUAGES
from studies.tables.declaration import Row
from studies.tables.formatting import DRAWN
from studies.tables.selection import Selection


@dataclass(frozen=True)
class LinkChordOptions(OneLinkFilters, ChordOptions):
    pass


def _partners_title(source: str, target: str) -> str:
    if source and target:
        return f"Links from {source} to {target}"
    if source:
        return f"Whom {source} links to"
    return f"Who links to {target}" if target else "The language pairs with the highest shares"


def _balance(languages: Selection[LinkFilters]) -> Drawing:
    def links(row: Row) -> int:
        return int((row["incoming"] or 0) + (row["outgoing"] or 0))

    languages.build.require(HAS_OTHER_LANGUAGES)
    rows = list(filter(links, as_measured(languages, languages.rows(sort="-incoming"))))
    busiest = sorted(rows, key=links, reverse=True)[:MAX_BARS]
    entries = [
        Bar(
            language_name(row["language"]),
            row[side] or 0,
            languages.readable(row, side),
            ("language", row["language"]),
            side.capitalize(),
        )
        for row in rows
        if row in busiest
        for side in ("incoming", "outgoing")
    ]
    among = ", among the pairs that pass the filters" if languages.parameters.hides_flows(languages.build) else ""
    reading = (
        f"The number of links that each language gets from others and gives to them{among}. "
        "A language that many share is linked to far more than it links out."
    )
    left_out = f"{DRAWN} {len(busiest)} of {len(rows):,} languages, the most connected." if len(rows) > MAX_BARS else ""
    return bars(
        titled("Incoming against outgoing links", languages.parameters), caption(languages, reading, left_out), entries
    )


CHORD = Chart("chord", "The chord diagram of links between languages.", LANGUAGE_PAIRS, draw_chord, LinkChordOptions)
MATRIX = Chart("language-matrix", "Language pairs as a heat map.", LANGUAGE_PAIRS, draw_matrix, OneLinkFilters)
PARTNERS = Chart(
    "language-partners",
    "The pairs with the highest shares, or those from or to one language.",
    LANGUAGE_PAIRS,
    partial(draw_partners, title=_partners_title),
    OneLinkFilters,
)
BALANCE = Chart(
    "language-balance", "Incoming against outgoing links for each language.", LANGUAGES, _balance, LinkFilters
)

CHARTS: list[AnyChart] = [CHORD, MATRIX, PARTNERS, BALANCE]
