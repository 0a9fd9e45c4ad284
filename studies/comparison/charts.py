from collections.abc import Callable

from studies.charts.declaration import Chart, Drawing
from studies.charts.shapes import Bar, bars
from studies.comparison.basis import Comparing, TwoBuilds
from studies.comparison.findings import Finding, find_in_libraries, find_in_pairs, flows
from studies.comparison.naming import labels
from studies.comparison.tables import LIBRARY_COMPARISON, PAIR_COMPARISON
from studies.languages.captions import pair_name
from studies.tables.declaration import Row
from studies.tables.formatting import DRAWN, first_of, sentences
from studies.tables.intervals import interval_of
from studies.tables.selection import Selection

MAX_LABELS = 12


def _side_by_side(
    selection: Selection[Comparing, TwoBuilds], rows: list[Row], label: Callable[[Row], str]
) -> list[Bar]:
    ours, theirs = labels(selection.basis.builds())
    series = {"share": ours, "other_share": theirs if theirs != ours else f"{theirs} (other)"}
    return [
        Bar(
            label(row),
            row[share] or 0,
            selection.readable(row, share),
            series=name,
            doubts=selection.presentation.doubts(row),
            interval=interval_of(row, share),
        )
        for row in rows
        for share, name in series.items()
    ]


def _leading(rows: list[Row], finding: Finding) -> tuple[list[Row], str]:
    """The rows to draw, and what that leaves out."""
    first = rows[:MAX_LABELS]
    if finding.row is None or finding.row in first:
        return first, first_of(len(first), len(rows))
    return [*first[:-1], finding.row], f"{DRAWN} the first {MAX_LABELS - 1} of {len(rows):,}, and the largest change."


def _pairs(selection: Selection[Comparing, TwoBuilds]) -> Drawing:
    rows = flows(selection)
    drawn, left_out = _leading(rows, find_in_pairs(selection, rows))
    entries = _side_by_side(selection, drawn, pair_name)
    reading = (
        "Each bar is a share of the linking language's links to sites of known language. Pairs of different languages "
        "are in order of their links in the dataset that has fewer."
    )
    return bars("Language pairs in two datasets", sentences(reading, left_out), entries)


def _libraries(selection: Selection[Comparing, TwoBuilds]) -> Drawing:
    rows = selection.rows(sort="")
    drawn, left_out = _leading(rows, find_in_libraries(selection, rows))
    entries = _side_by_side(selection, drawn, lambda row: row["library"])
    reading = (
        "The share of pages that were seen to load each library. Those with the highest sum of the two shares come "
        "first. Both are lower bounds from static HTML."
    )
    return bars("Libraries in two datasets", sentences(reading, left_out), entries)


PAIRS = Chart("language-change", "Language pairs in two datasets.", PAIR_COMPARISON, _pairs, Comparing)
LIBRARIES = Chart("library-change", "Library shares in two datasets.", LIBRARY_COMPARISON, _libraries, Comparing)

CHARTS = [PAIRS, LIBRARIES]
