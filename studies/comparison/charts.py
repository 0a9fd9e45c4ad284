from collections.abc import Callable

from studies.charts.declaration import Chart, Drawing
from studies.charts.shapes import Bar, bars
from studies.comparison.basis import Comparing, TwoBuilds
from studies.comparison.naming import labels
from studies.comparison.tables import LIBRARY_COMPARISON, PAIR_COMPARISON
from studies.languages.captions import pair_name
from studies.tables.declaration import Row
from studies.tables.formatting import first_of, percent, sentences
from studies.tables.intervals import interval_of
from studies.tables.selection import Selection

MAX_LABELS = 12


def _side_by_side(
    selection: Selection[Comparing, TwoBuilds], rows: list[Row], label: Callable[[Row], str]
) -> list[Bar]:
    ours, theirs = labels(selection.basis.indexes())
    series = {"share": ours, "other_share": theirs if theirs != ours else f"{theirs} (other)"}
    return [
        Bar(
            label(row),
            row[share],
            percent(row[share]),
            series=name,
            doubts=selection.presentation.doubts(row),
            interval=interval_of(row, share),
        )
        for row in rows[:MAX_LABELS]
        for share, name in series.items()
        if row[share] is not None
    ]


def _pairs(selection: Selection[Comparing, TwoBuilds]) -> Drawing:
    rows = [row for row in selection.rows(sort="") if row["source"] != row["target"]]
    entries = _side_by_side(selection, rows, pair_name)
    reading = (
        "Each bar is a share of the linking language's links to sites of known language. Pairs of different languages "
        "are in order of their links in the dataset that has fewer."
    )
    return bars("Language pairs in two datasets", sentences(reading, first_of(MAX_LABELS, len(rows))), entries)


def _libraries(selection: Selection[Comparing, TwoBuilds]) -> Drawing:
    entries = _side_by_side(selection, selection.rows(MAX_LABELS, sort=""), lambda row: row["library"])
    reading = (
        "The share of pages that were seen to load each library. Those with the highest sum of the two shares come "
        "first. Both are lower bounds from static HTML."
    )
    return bars("Libraries in two datasets", sentences(reading, first_of(MAX_LABELS, selection.count())), entries)


PAIRS = Chart("language-change", "Language pairs in two datasets.", PAIR_COMPARISON, _pairs, Comparing)
LIBRARIES = Chart("library-change", "Library shares in two datasets.", LIBRARY_COMPARISON, _libraries, Comparing)

CHARTS = [PAIRS, LIBRARIES]
