"""The tables `library-moves`, `library-switches` and `site-moves`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from studies.scripts.tables.categories import category_field
from studies.scripts.tables.columns import CATEGORY
from studies.series.basis import Comparing
from studies.series.libraries import spellings
from studies.series.moves.counting import READS, Moves, open_moves
from studies.tables.declaration import Column, Query, Row, Subject, Table, Unit, computed_rows
from studies.tables.description import describe_source
from studies.tables.fields import Names, choice_field, text_field
from studies.tables.formatting import counted
from studies.tables.presentation import Presentation

KEPT, ADDED, DROPPED = MOVES = "kept", "added", "dropped"

_EVIDENCE_ROOM = 40  # characters, from its end, where a script has its name


@dataclass(frozen=True)
class OfLibrary(Comparing):
    foremost = ("other", "library", "category")

    library: str = text_field("Library", "Only this library, in any letter case.", names=Names.LIBRARIES)


@dataclass(frozen=True)
class MoveFilters(OfLibrary):
    category: tuple[str, ...] = category_field()


@dataclass(frozen=True)
class SiteMoveFilters(OfLibrary):
    foremost = ("library", "move", "switched_with")

    move: str = choice_field("Move", "Only this move.", [("", "Any"), *((one, one.capitalize()) for one in MOVES)])
    switched_with: str = text_field(
        "Switched with", "Only where this library took its place, or made way for it.", names=Names.LIBRARIES
    )


def spelled(moves: Moves, typed: str) -> str:
    return typed and spellings(moves, typed)[-1]


def describe_reach(moves: Moves) -> str:
    (older, newer), reach = moves.points, moves.reach
    if not reach.sites:
        held = "but for bot challenges, " * bool(reach.challenged)
        return f"No site could be compared: {held}{older.label} and {newer.label} have no page in common."
    return (
        f"From {older} to {newer}, {counted(reach.sites, 'site')} could be compared, by the "
        f"{counted(reach.urls, 'page')} that both hold. The older has {counted(reach.older_sites, 'site')}, and the "
        f"newer {reach.newer_sites:,}."
    )


def describe_limits(moves: Moves) -> list[str]:
    (older, newer), challenged = moves.points, moves.reach.challenged
    limits = [
        f"Left out, since one dataset has only a bot challenge there: {counted(challenged, 'page')}."
        * bool(challenged),
        "From static HTML: a library that moved into a bundle, or behind a tag manager, counts as dropped.",
        *moves.sight.caveats(),
        f"Their dates do not say which is older, so {older.label} is taken to be."
        * (older != newer and (not older.date or older.day == newer.day)),
    ]
    return list(filter(None, limits))


def _caveats(moves: Moves, _: Comparing) -> list[str]:
    """They end with the other dataset, since a caption goes on to describe the first."""
    others = (describe_source(one, moves.builds()) for one in moves.others if one.folder != moves.build.folder)
    return [describe_reach(moves), *describe_limits(moves), *others]


def _table(
    name: str,
    title: str,
    description: str,
    columns: Sequence[Column],
    order: str,
    query: Callable[[Moves, Any], Query],
    parameters: type[OfLibrary] = MoveFilters,
) -> Table[Any, Moves]:
    return Table(
        name, title, description, columns, order, query, parameters, reads=READS, rests_on=open_moves, caveats=_caveats
    )


def _chosen(moves: Moves, filters: MoveFilters, rows: list[Row], *names: str) -> list[Row]:
    library = spelled(moves, filters.library)
    rows = [row for row in rows if not library or library in (row[name] for name in names)]
    return [row for row in rows if not filters.category or row["category"] in filters.category]


def sites_that(move: str, library: str, switched_with: str = "") -> Subject:
    return ("site-moves", move, library, switched_with)


def _library(name: str, description: str) -> Column:
    """It leads to no page, which would be that of one dataset."""
    return Column(name, Unit.TEXT, description, holds="library")


def _sites_with(move: str, description: str) -> Column:
    return Column(move, Unit.COUNT, description, evidence=lambda row: sites_that(move, row["library"]))


_LIBRARY = _library("library", "The library or service.")
_OF_MOVES = [
    _LIBRARY,
    _sites_with(KEPT, "The sites that load it in both datasets."),
    _sites_with(ADDED, "The sites that load it only in the newer dataset."),
    _sites_with(DROPPED, "The sites that load it only in the older dataset."),
    CATEGORY,
]
_OF_SWITCHES = [
    _library(DROPPED, "The library that went."),
    _library(ADDED, "The library of the same category that came."),
    Column(
        "sites",
        Unit.COUNT,
        "The sites that dropped the one and added the other.",
        evidence=lambda row: sites_that(DROPPED, row[DROPPED], row[ADDED]),
    ),
    CATEGORY,
]

LIBRARY_MOVES = _table(
    "library-moves",
    "Kept, added and dropped",
    "What became of each library from the older of two datasets to the newer, on the pages that both hold.",
    _OF_MOVES,
    "added + dropped DESC, kept DESC, library",
    lambda moves, filters: computed_rows(_OF_MOVES, _chosen(moves, filters, moves.libraries(), "library")),
)
LIBRARY_SWITCHES = _table(
    "library-switches",
    "Switches",
    "A site dropped one library, and added another of the same category. Neither was only implied.",
    _OF_SWITCHES,
    "sites DESC, dropped, added",
    lambda moves, filters: computed_rows(_OF_SWITCHES, _chosen(moves, filters, moves.switches(), DROPPED, ADDED)),
)


def _sites(moves: Moves, filters: SiteMoveFilters) -> Query:
    return moves.sites(spelled(moves, filters.library), filters.move, spelled(moves, filters.switched_with))


def _captured(when: str, dataset: str) -> Column:
    description = f"When the {dataset} dataset's capture of that page was made."
    return Column(f"captured_{when}", Unit.TEXT, description, blank="undated", label=when)


_BRIEFLY = Presentation(
    formats={
        "evidence": lambda text: text if len(text) <= _EVIDENCE_ROOM else f"…{text[-_EVIDENCE_ROOM:]}",
        **dict.fromkeys(("captured_before", "captured_after"), lambda time: time[:10]),
    },
    note="Downloads have the whole of each address and time.",
)

SITE_MOVES = replace(
    _table(
        "site-moves",
        "Each site's moves",
        "Each library that a site kept, added or dropped, with a page that shows it. The live page may differ.",
        [
            Column("site", Unit.TEXT, "The domain, or the entry of a list that lies below one."),
            _LIBRARY,
            Column("move", Unit.TEXT, "Whether the site kept, added or dropped it."),
            Column(
                "switched_with",
                Unit.TEXT,
                "The libraries that took its place, or whose place it took.",
                blank="–",
                label="switched with",
            ),
            Column(
                "page", Unit.URL, "A page that both datasets hold. It loads the library, or did until it was dropped."
            ),
            Column("evidence", Unit.TEXT, "The script or the markup that shows the library there, or what needs it."),
            _captured("before", "older"),
            _captured("after", "newer"),
            Column("implied", Unit.FLAG, "Whether it is known only from a library that needs it."),
        ],
        "site, library",
        _sites,
        SiteMoveFilters,
    ),
    costly=True,
    present=lambda *_: _BRIEFLY,
)
