from dataclasses import dataclass
from functools import partial

from ingest.formats.hosts.urls import suffix_name
from ingest.formats.language.codes import language_name
from studies.census.filters import DrawnFilters, OfLanguage, SharedChordOptions, Under
from studies.census.tables import LANGUAGE_SIZES, LANGUAGE_SUFFIXES, SHARED_SITES
from studies.charts.counted import MAX_BARS
from studies.charts.declaration import AnyChart, Chart, Drawing
from studies.charts.shapes import Bar, bars
from studies.languages.pair_charts import draw_chord, draw_matrix, draw_partners
from studies.tables.declaration import Row
from studies.tables.fields import choice_field
from studies.tables.formatting import first_of, percent, sentences
from studies.tables.selection import Selection

_MEANINGS = {"pages": "pages in", "domains": "domains that publish in"}


@dataclass(frozen=True)
class SizeOptions(Under):
    by: str = choice_field("Count by", "What the bars count.", [("pages", "Pages"), ("domains", "Domains")])


@dataclass(frozen=True)
class SuffixOptions(SizeOptions, OfLanguage):
    pass


def _largest(selection: Selection[SizeOptions], share: str) -> tuple[list[tuple[Row, str]], str]:
    """The rows to draw, each with its size in words, and what is left out."""
    by = selection.parameters.by
    rows = [row for row in selection.rows(MAX_BARS, sort=f"-{by}") if row[by]]
    texts = [f"{row[by]:,}" + (f" ({percent(row[share])})" if by == "pages" else "") for row in rows]
    total = selection.summarise(f"count(*) FILTER ({by} > 0) AS total")["total"]
    return list(zip(rows, texts, strict=True)), first_of(len(rows), total)


def _sizes(sizes: Selection[SizeOptions]) -> Drawing:
    (drawn, left_out), options = _largest(sizes, "page_share"), sizes.parameters
    entries = [
        Bar(language_name(row["language"]), row[options.by], text, ("published", row["language"]))
        for row, text in drawn
    ]
    note = sentences(f"Each bar is the number of {_MEANINGS[options.by]} one language{options.where}.", left_out)
    return bars(f"The largest languages{options.where}", note, entries)


def _suffixes(suffixes: Selection[SuffixOptions]) -> Drawing:
    (drawn, left_out), options = _largest(suffixes, "share"), suffixes.parameters
    entries = [
        Bar(
            ("" if options.language else f"{language_name(row['language'])} under ") + suffix_name(row["suffix"]),
            row[options.by],
            text,
            ("census", row["suffix"]),
        )
        for row, text in drawn
    ]
    name = language_name(options.language) if options.language else "each language"
    share = ", and their share of the language's" * (options.by == "pages")
    note = sentences(f"Each bar is the number of {_MEANINGS[options.by]} {name} under one suffix{share}.", left_out)
    return bars(f"Where {name} lives{options.where}", note, entries)


def _partners_title(source: str, target: str) -> str:
    if source and target:
        return f"{source} sites that also publish in {target}"
    if source:
        return f"What else {source} sites publish in"
    return f"Whose sites also publish in {target}" if target else "The languages that share most of their sites"


SIZES = Chart(
    "largest-languages", "The largest languages, by pages or by domains.", LANGUAGE_SIZES, _sizes, SizeOptions
)
HOMES = Chart("language-homes", "The suffixes where a language lives.", LANGUAGE_SUFFIXES, _suffixes, SuffixOptions)
CHORD = Chart("shared-chord", "The chord diagram of shared sites.", SHARED_SITES, draw_chord, SharedChordOptions)
MATRIX = Chart("shared-matrix", "Shared sites as a heat map.", SHARED_SITES, draw_matrix, DrawnFilters)
PARTNERS = Chart(
    "shared-partners",
    "The pairs that share most of their sites, or the languages beside one.",
    SHARED_SITES,
    partial(draw_partners, title=_partners_title),
    DrawnFilters,
)

CHARTS: list[AnyChart] = [SIZES, HOMES, CHORD, MATRIX, PARTNERS]
