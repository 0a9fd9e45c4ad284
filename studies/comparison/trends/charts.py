from collections.abc import Sequence
from dataclasses import dataclass

from ingest.formats.language.codes import language_name
from studies.charts.declaration import AnyChart, Chart, Drawing
from studies.charts.timeline import Moment, Reading, timeline
from studies.comparison.trends.basis import Trend
from studies.comparison.trends.libraries import LIBRARY_TREND, LibraryTrending
from studies.comparison.trends.lines import DOMAIN_SHARE, PAGE_SHARE, PAIR_SHARE, Line, Lines, notable
from studies.comparison.trends.pairs import PAIR_TREND, PairTrending
from studies.comparison.trends.points import middle_day
from studies.tables.fields import choice_field
from studies.tables.formatting import first_of, listed, sentences
from studies.tables.intervals import interval_of
from studies.tables.selection import Selection

MAX_LINES = 6


@dataclass(frozen=True)
class LibraryOptions(LibraryTrending):
    by: str = choice_field("Count by", "What a library's share is of.", [("pages", "Pages"), ("domains", "Domains")])


def pair_lines(selection: Selection[PairTrending, Trend]) -> Lines:
    return Lines(selection, PAIR_SHARE)


def library_lines(selection: Selection[LibraryOptions, Trend]) -> Lines:
    return Lines(selection, PAGE_SHARE if selection.parameters.by == "pages" else DOMAIN_SHARE)


def _pairs(selection: Selection[PairTrending, Trend]) -> Drawing:
    chosen = selection.parameters
    ends = [f"{word} {language_name(code)}" for word, code in (("from", chosen.source), ("to", chosen.target)) if code]
    subject = sentences("Links", *ends) if ends else "Language pairs"
    return _draw(pair_lines(selection), subject, "Pairs of different languages with the most evidence come first.")


def _libraries(selection: Selection[LibraryOptions, Trend]) -> Drawing:
    lines = library_lines(selection)
    named = lines.first(1) if selection.parameters.library else []
    return _draw(lines, lines.name(named[0]) if named else "Libraries", "Those on the most pages come first.")


def _draw(lines: Lines, subject: str, order: str) -> Drawing:
    trend = lines.trend
    readings = {lines.name(line): _readings(lines, line) for line in notable(lines.first(MAX_LINES))}
    # A lone point shows no change, so it is left out where there is a choice.
    joined = {name: line for name, line in readings.items() if len(list(filter(None, line))) > 1}
    shown = readings if lines.count() <= MAX_LINES else joined or readings
    synthetic = [point.label for point in trend.answering if point.build.manifest.provenance.synthetic]
    left_out = first_of(len(shown), lines.count())
    note = sentences(
        f"Each line follows one {lines.measure.nouns.one}: its {lines.measure.meaning} in each dataset.",
        left_out,
        order if left_out else "",
        f"Synthetic: {listed(synthetic)}." if synthetic else "",
    )
    moments = [
        Moment(point.label, point.date, middle_day(point.date) if point.date else None, point in trend.timeline)
        for point in trend.answering
    ]
    return timeline(f"{subject} over time", note, moments, shown)


def _readings(lines: Lines, line: Line) -> Sequence[Reading | None]:
    share, doubts = lines.measure.share, lines.selection.presentation.doubts
    rows = [(line[point.label], lines.methods.aspects(point)) for point in lines.trend.answering]
    return [
        None if row[share] is None else Reading(row[share], interval_of(row, share), doubts(row), aspects)
        for row, aspects in rows
    ]


PAIRS = Chart("language-trend", "Language pairs over time.", PAIR_TREND, _pairs, PairTrending)
LIBRARIES = Chart("library-trend", "Library shares over time.", LIBRARY_TREND, _libraries, LibraryOptions)

CHARTS: list[AnyChart] = [PAIRS, LIBRARIES]
