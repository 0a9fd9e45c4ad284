"""Who moved between two datasets, and the sites behind each count."""

from collections.abc import Mapping
from dataclasses import replace

from django.http import HttpResponse

from studies.builds.reader import OpenBuild
from studies.pages.addresses import address, own_values
from studies.pages.page import PAGING, PageBuilder
from studies.pages.rows import Link
from studies.pages.visits import Visit
from studies.series.basis import Comparing, Series, mention_as_asked
from studies.series.moves.charts import MOVES_CHART, SWITCHES_CHART
from studies.series.moves.counting import Moves
from studies.series.moves.tables import (
    ADDED,
    DROPPED,
    KEPT,
    LIBRARY_MOVES,
    LIBRARY_SWITCHES,
    SITE_MOVES,
    MoveFilters,
    SiteMoveFilters,
    describe_limits,
    describe_reach,
    spelled,
)
from studies.tables.declaration import Row
from studies.tables.formatting import counted, sentences, with_remarks

_TITLE = "Who moved"
_ROWS, _SITES = 15, 50


def moves(visit: Visit) -> HttpResponse:
    page = PageBuilder(visit := visit.taking(MoveFilters), "compare")
    context: dict[str, object] = {"filters": page.filters(MoveFilters), "back_url": address(visit.build, "compare")}
    if MoveFilters.read(visit.values, visit.build).other:
        libraries, switches = page.select(LIBRARY_MOVES), page.select(LIBRARY_SWITCHES)
        both = libraries.basis
        library = spelled(both, libraries.parameters.library)
        context |= {
            "back_url": address(visit.build, "compare", values={"with": mention_as_asked(both.others[0])}),
            "finding": describe_reach(both),
            "limits": describe_limits(both),
        }
        if both.reach.sites:
            charts = [MOVES_CHART, SWITCHES_CHART] if switches.count() else [MOVES_CHART]
            context |= {
                "finding": with_remarks(
                    sentences(_of_moves(both, libraries.rows(1), library), _of_switches(switches.rows(2))),
                    describe_reach(both),
                ),
                "parts": [(page.figure(chart), page.listing(chart.table, _ROWS)) for chart in charts],
            }
    return page.render("series/moves.html", _TITLE, **context)


def site_moves(visit: Visit) -> HttpResponse:
    page = PageBuilder(visit := visit.taking(SiteMoveFilters, *PAGING), "compare")
    selection = page.select(SITE_MOVES)
    return page.render(
        "series/site_moves.html",
        SITE_MOVES.title,
        finding=_of_sites(selection.basis, selection.parameters, selection.count()),
        filters=page.filters(SiteMoveFilters),
        listing=page.listing(SITE_MOVES, _SITES, paged=True),
        back_url=address(visit.build, "moves", values=own_values(visit.values, Comparing)),
    )


def sites_address(build: OpenBuild, values: Mapping[str, str], move: str, library: str, partner: str) -> str:
    filters = {"library": library, "move": move, "switched_with": partner}
    return address(build, "site-moves", values=own_values(values, Comparing) | filters)


def link_to_moves(trend: Series, library: str) -> Link | None:
    """From the oldest to the newest of those that can answer, if they are a series in time."""
    points = [point for point in trend.points if LIBRARY_MOVES.is_in(point.build)]
    if replace(trend, points=points).why_no_series:
        return None
    older, newer = points[0].build, points[-1].build
    values = {"other": older.name, "other_v": older.version if older.pinned else "", "library": library}
    text = f"Which sites added, dropped or switched a library, from {points[0].label} to {points[-1].label}"
    return Link(text, address(newer, "moves", values=values))


def _of_moves(both: Moves, rows: list[Row], library: str) -> str:
    if not rows:
        return f"None of the pages that could be compared loads {library or 'such a library'}."
    row, (older, newer) = rows[0], both.points
    among = f"From {older} to {newer}, of {counted(both.reach.sites, 'site')} compared"
    if not (library or row[ADDED] + row[DROPPED]):
        return f"{among}, none added or dropped a library that is listed here."
    counts = f"{row[KEPT]:,} kept {library or row['library']}, {row[ADDED]:,} added it and {row[DROPPED]:,} dropped it"
    return f"{among}, {counts}{'' if library else ': no library listed here had more moves'}."


def _of_switches(rows: list[Row]) -> str:
    if not rows:
        return "There is no switch within a category to list."
    first = rows[0]
    is_tied = len(rows) > 1 and rows[1]["sites"] == first["sites"]
    lead = "One of the commonest switches" if is_tied else "The commonest switch" if rows[1:] else "The only switch"
    return f"{lead} is from {first[DROPPED]} to {first[ADDED]}, on {counted(first['sites'], 'site')}."


def _of_sites(both: Moves, filters: SiteMoveFilters, count: int) -> str:
    if not (filters.library and filters.move) or (filters.move == KEPT and filters.switched_with):
        return ""
    deed = f"{filters.move} {spelled(both, filters.library)}"
    if filters.switched_with:
        deed += f" and {ADDED if filters.move == DROPPED else DROPPED} {spelled(both, filters.switched_with)}"
    older, newer = both.points
    return f"Of {counted(both.reach.sites, 'site')} compared, {count:,} {deed} between {older} and {newer}."
