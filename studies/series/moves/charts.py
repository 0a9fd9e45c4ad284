"""Moves and switches as bars, each of which leads to its sites."""

from studies.charts.counted import MAX_BARS
from studies.charts.declaration import Chart, Drawing
from studies.charts.shapes import Bar, bars
from studies.scripts.tables.categories import describe_categories
from studies.series.moves.counting import Moves
from studies.series.moves.tables import (
    ADDED,
    DROPPED,
    KEPT,
    LIBRARY_MOVES,
    LIBRARY_SWITCHES,
    MoveFilters,
    sites_that,
    spelled,
)
from studies.tables.formatting import counted, first_of, sentences
from studies.tables.selection import Selection

_MAX_LIBRARIES = 10


def _titled(title: str, selection: Selection[MoveFilters, Moves]) -> str:
    filters = selection.parameters
    about = spelled(selection.basis, filters.library) or (filters.category and describe_categories(filters.category))
    return f"{title}: {about}" if about else title


def _of_the_compared(selection: Selection[MoveFilters, Moves]) -> str:
    return f"Of {counted(selection.basis.reach.sites, 'site')} that could be compared, those that"


def _draw_moves(selection: Selection[MoveFilters, Moves]) -> Drawing:
    rows = selection.rows(_MAX_LIBRARIES, sort="")
    entries = [
        Bar(row["library"], row[move], f"{row[move]:,}", sites_that(move, row["library"]), series=move)
        for row in rows
        for move in (KEPT, DROPPED, ADDED)  # which makes what went orange, and what came green
    ]
    lead, order = (
        f"{_of_the_compared(selection)} kept, added and dropped each.",
        "Those with the most moves come first.",
    )
    note = sentences(lead, order, first_of(len(rows), selection.count()))
    return bars(_titled("Libraries that sites kept, added and dropped", selection), note, entries)


def _draw_switches(selection: Selection[MoveFilters, Moves]) -> Drawing:
    entries = [
        Bar(
            f"{row[DROPPED]} → {row[ADDED]}",
            row["sites"],
            counted(row["sites"], "site"),
            sites_that(DROPPED, row[DROPPED], row[ADDED]),
        )
        for row in selection.rows(MAX_BARS, sort="")
    ]
    lead = f"{_of_the_compared(selection)} dropped the first and added the second, which is of the same category."
    return bars(
        _titled("What sites switched to", selection),
        sentences(lead, first_of(len(entries), selection.count())),
        entries,
    )


MOVES_CHART = Chart(
    "library-movers", "The sites that kept, added and dropped each library.", LIBRARY_MOVES, _draw_moves, MoveFilters
)
SWITCHES_CHART = Chart(
    "library-switchers", "The commonest switches of library.", LIBRARY_SWITCHES, _draw_switches, MoveFilters
)
